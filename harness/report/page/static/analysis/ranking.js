/** The inputs of the page, with everything that depends on [user] worked out again. */
function judge(inputs, user) {
  const { model, summary: stored } = inputs;
  const means = withPooling(new TaskMinutes(model.facts, user), model.declared), curve = profile(means, "fix_share");
  const comparisons = compare(means, model.order, curve);
  if (stored.basis === "whatif") {
    for (const pair of comparisons) {
      const isTie = Math.abs(pair.delta_minutes) <= (user.margin_minutes ?? TINY);
      pair.verdict = isTie ? "equivalent" : pair.delta_minutes < 0 ? "better" : "worse";
    }
  }
  const cautions = [...aboutAssumptions(means), ...weighErrors(comparisons, model, means)];
  const configs = ranked(model.order.map((name) => withMinutes(configNamed(stored, name), means)));
  const front = leaders(configs, comparisons);
  const summary = {
    ...stored, user, configs, comparisons,
    winner: front.length === 1 && comparisons.length ? front[0] : null,
    leaders: front,
    by_hand_minutes: means.byHand,
    hand_minutes_vary: means.sizesVary,
    sensitivity: sensitivity(means),
    routing: routingAdvice(means, model),
    warnings: [...inputs.about_run, ...cautions].map((caution) => caution.text),
  };
  summary.verdict = verdictSentence(summary);
  const range = [least(means.hand, (minutes) => minutes), least(means.hand, (minutes) => -minutes)];
  return { ...inputs, summary, curve, about_assumptions: cautions, hand_range: range };
}

const configNamed = (summary, name) => summary.configs.find((config) => config.name === name);

function withMinutes(config, means) {
  if (!config.rank) return config;
  const own = (grid) => means.of(grid, config.name), mean = (grid) => average(own(grid));
  const { value, low, high } = means.mean(own(means.minutes), own(means.facts.solved)).interval;
  const tasks = means.user.tasks_per_month, wait = means.facts.has_waits ? mean(means.wait) : null;
  return {
    ...config, user_minutes: value, high,
    low: low && Math.max(low, 0),
    ranked_minutes: mean(means.ranked),
    minutes: { prompting: means.user.prompt_minutes, waiting: mean(means.waiting), reviewing: mean(means.reviewing), fixing: mean(means.fixing) },
    wait_minutes: wait,
    wait_share_of_hand: wait && wait / means.byHand,
    hours_per_month: tasks && tasks * value / 60,
    usd_per_month: config.cost_usd === null ? null : tasks && tasks * config.cost_usd,
  };
}

function ranked(configs) {
  const scored = configs.filter((config) => config.rank);
  for (const config of scored) config.rank = 1 + scored.filter((other) => other.ranked_minutes < config.ranked_minutes - TINY).length;
  return configs.sort((one, other) => (one.rank ?? configs.length + 1) - (other.rank ?? configs.length + 1));
}

function* weighErrors(comparisons, model, means) {
  if (!model.errors_as_failures) return;
  const own = new TaskMinutes(model.errors_as_failures, means.user), first = own.withGroups(means.groups).first;
  if (first !== means.first) {
    yield { topic: "Errors", text: `Counting errors as failures would put ${first} first, in place of ${means.first}.` };
  }
  const pooled = withPooling(own, model.declared), harsh = pooled.withGroups(pooled.groups.filter((group) => means.groups.includes(group)));
  const others = verdicts(differences(harsh, model.order), means.user.margin_minutes);
  for (const [at, pair] of comparisons.entries()) {
    if (pair.verdict === "unclear" || pair.verdict === others[at]) continue;
    pair.verdict = "unclear";
    const text = `Counting errors as failures would change the verdict on ${pair.config} against ${pair.against}, so it is unclear until those episodes are run again.`;
    yield { topic: "Errors", text };
  }
}
