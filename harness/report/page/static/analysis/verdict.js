const MAX_NAMED = 4;

const between = (comparisons, one, other) =>
  comparisons.find(({ config, against }) => (config === one && against === other) || (config === other && against === one));

function leaders(configs, comparisons) {
  const [first, ...others] = configs.filter((config) => config.rank).map((config) => config.name);
  return [first, ...others.filter((name) => !["better", "worse"].includes(between(comparisons, first, name).verdict))];
}

const countsMoney = (summary) => summary.configs.some((config) => config.ranked_minutes !== config.user_minutes);
const handIsQuickest = (summary) => summary.configs.every((config) => !config.rank || config.user_minutes >= summary.by_hand_minutes);
const restsOnPooling = (summary) => summary.comparisons.some((pair) => pair.pooled && [pair.config, pair.against].includes(summary.winner));
const leadersAreEquivalent = ({ leaders: [first, ...others], comparisons }) =>
  others.every((name) => between(comparisons, first, name).verdict === "equivalent");

function verdictSentence(summary) {
  const [first, second] = summary.configs.filter((config) => config.rank), byHand = fixed(summary.by_hand_minutes, 1);
  let sentence = `With nothing to compare it with, ${first.name} takes ${fixed(first.user_minutes, 1)} minutes of your time a task, against ${byHand} by hand`;
  if (second) {
    sentence = contest(summary, first.name, summary.winner ? second.name : summary.leaders[1]);
    if (handIsQuickest(summary)) sentence += `, and by hand is quicker than any, at ${byHand} minutes`;
  }
  const labels = [summary.simulated && "simulated", { projection: "projection", whatif: "what if" }[summary.basis]].filter(Boolean);
  return labels.length ? `${capitalised(labels.join(" "))}: ${sentence[0].toLowerCase()}${sentence.slice(1)}.` : `${sentence}.`;
}

function contest(summary, first, second) {
  const pair = between(summary.comparisons, first, second), sign = pair.config === first ? -1 : 1;
  const digits = Math.abs(pair.delta_minutes) >= 0.5 ? 1 : 2, margin = summary.user.margin_minutes;
  let lead = `${fixed(Math.abs(pair.delta_minutes), digits)} minutes a task${countsMoney(summary) ? ", money counted" : ""}`;
  if (pair.low !== null) lead += ` (95% interval ${span(...[sign * pair.low, sign * pair.high].sort(ascending), digits)})`;
  if (summary.winner) {
    const trade = priceOfTheLead(summary);
    const price = trade ? `. Money is not counted: it costs ${trade.cost} a task more than ${trade.other}, which pays above $${trade.rate} an hour` : "";
    return `The winner is ${first}${restsOnPooling(summary) ? ", if quality is equal" : ""}: it beats ${second} by ${lead}${price}`;
  }
  if (leadersAreEquivalent(summary)) {
    return `Either will do: ${listed(summary.leaders)} ${margin ? `are within ${significant(margin, 6)} minutes a task` : "tie"}`;
  }
  let advice = "that does not settle it";
  if (summary.tasks < MIN_TASKS) advice = `a verdict needs at least ${MIN_TASKS} tasks, not ${summary.tasks}`;
  else if (pair.more_tasks) advice = `it would take about ${count(significant(pair.more_tasks, 2), "more task")} to confirm that`;
  const field = summary.leaders.length <= MAX_NAMED ? listed(summary.leaders) : `${summary.leaders.length} configurations`;
  return `No clear winner among ${field}: ${first} leads ${second} by ${lead}, but ${advice}`;
}

function priceOfTheLead(summary) {
  const first = summary.configs[0].name;
  const pair = least(summary.comparisons.filter((one) => one.dearer === first), (one) => -one.worth_it_above_usd_per_hour);
  if (!pair || countsMoney(summary)) return null;
  const other = pair.config === first ? pair.against : pair.config;
  return { first, other, cost: dollars(Math.abs(pair.delta_cost_usd)), rate: figure(pair.worth_it_above_usd_per_hour) };
}
