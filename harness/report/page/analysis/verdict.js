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
  if (summary.winner) return `The winner is ${first}${restsOnPooling(summary) ? ", if quality is equal" : ""}: it beats ${second} by ${lead}`;
  if (leadersAreEquivalent(summary)) {
    return `Either will do: ${listed(summary.leaders)} ${margin ? `are within ${significant(margin, 6)} minutes a task` : "tie"}`;
  }
  let advice = "that does not settle it";
  if (summary.tasks < MIN_TASKS) advice = `a verdict needs at least ${MIN_TASKS} tasks, not ${summary.tasks}`;
  else if (pair.more_tasks) advice = `it would take about ${count(significant(pair.more_tasks, 2), "more task")} to confirm that`;
  const field = summary.leaders.length <= MAX_NAMED ? listed(summary.leaders) : `${summary.leaders.length} configurations`;
  return `No clear winner among ${field}: ${first} leads ${second} by ${lead}, but ${advice}`;
}
