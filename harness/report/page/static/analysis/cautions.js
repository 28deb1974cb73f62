function* aboutAssumptions(means) {
  const user = means.user;
  if (user.hourly_rate_usd && !means.hasCosts) {
    yield { topic: "Cost unknown", text: "`hourly_rate_usd` is set but a cost is unknown, so the ranking leaves money out. Give every price." };
  }
  if (user.triage_share + user.fix_share < user.review_share) {
    yield { topic: "Giving up", text: "An admitted failure is charged as much as a review, since these [user] values would reward giving up." };
  }
  for (const group of means.groups) {
    const text = `${listed(group)} share their outcomes, as \`same_model_as\` declares, so waiting decides between them. A small run cannot test that their quality is equal.`;
    yield { topic: "Equal quality assumed", text };
  }
  for (const group of means.refuted) {
    yield { topic: "Quality differs", text: `\`same_model_as\` was dropped for ${listed(group)}: their outcomes differ by more than chance.` };
  }
  const first = means.withValues({ count_retries: !user.count_retries }).first;
  if (first !== means.first) {
    const change = user.count_retries ? "Leaving retries out of the wait" : "Counting retries as waiting";
    yield { topic: "Retries", text: `${change} would put ${first} first, in place of ${means.first}. Set \`count_retries\` as it is for you.` };
  }
}
