// A view is what the page shows: Python's summary at first, and a copy with the evaluator's figures once a control moves.

const configNamed = (summary, name) => summary.configs.find((config) => config.name === name);
const countsMoney = (summary) => summary.configs.some((config) => config.ranked_minutes !== config.user_minutes);
const involves = (pair, name) => pair.config === name || pair.against === name;
const otherSide = (pair, name) => (pair.config === name ? pair.against : pair.config);
const between = (comparisons, one, other) => comparisons.find((pair) => involves(pair, one) && involves(pair, other));

function viewFor(inputs, user) {
  const { model, summary: stored } = inputs;
  const groups = testGroups(model, model.measured, user);
  const evaluator = new Evaluator(model, user, groups.pooled);
  const configs = rankedConfigs(stored, evaluator, user);
  const comparisons = comparedPairs(stored, evaluator, user, verdicts(model, user, groups));
  const [first, ...others] = configs.filter((config) => config.rank).map((config) => config.name);
  const unbeaten = others.filter((name) => !["better", "worse"].includes(between(comparisons, first, name).verdict));
  const [taskSet] = model.task_sets;
  const [smallest, largest] = evaluator.handRange(taskSet);
  const summary = {
    ...stored,
    user,
    configs,
    comparisons,
    leaders: [first, ...unbeaten],
    winner: others.length && !unbeaten.length ? first : null,
    by_hand_minutes: meanOf(taskSet.hand, evaluator.formulas.hand),
    hand_minutes_vary: largest - smallest > TINY,
  };
  return { summary, curve: fixShareCurve(evaluator, user), hand_range: [smallest, largest] };
}

function rankedConfigs(stored, evaluator, user) {
  const { model, pooled } = evaluator;
  const watching = new Evaluator(model, { ...user, attention: 1 }, pooled);
  const scores = model.measured.configs.map((sample) => evaluator.score(sample));
  const ranked = model.measured.configs.map((sample, at) => {
    const config = configNamed(stored, sample.names[0]);
    const { value, low, high } = evaluator.estimate(sample, TOTAL);
    return {
      ...config,
      rank: 1 + scores.filter((score) => score < scores[at] - TINY).length,
      user_minutes: value,
      low: low === null ? null : Math.max(low, 0),
      high,
      ranked_minutes: scores[at],
      minutes: Object.fromEntries(TOTAL.map((part) => [part, evaluator.mean(sample, [part])])),
      wait_minutes: config.wait_minutes === null ? null : watching.mean(sample, ["waiting"]),
    };
  });
  // Ties stay in the order of the config file, which is the order in which the pairs name them.
  const order = [...new Set(stored.comparisons.flatMap((pair) => [pair.against, pair.config]))];
  ranked.sort((one, other) => one.rank - other.rank || order.indexOf(one.name) - order.indexOf(other.name));
  return [...ranked, ...stored.configs.filter((config) => !config.rank)];
}

function comparedPairs(stored, evaluator, user, tested) {
  const unpooled = new Evaluator(evaluator.model, user);
  return evaluator.model.measured.pairs.map((sample, at) => {
    const { config, against, delta_cost_usd: cost } = stored.comparisons[at];
    const { value, low, high } = evaluator.gap(sample);
    const pooled = evaluator.isWithin(evaluator.pooled, sample);
    const minutes = evaluator.mean(sample, TOTAL);
    const isTrade = cost !== null && minutes * cost < 0 && Math.abs(minutes) > TINY;
    const dearer = cost > 0 ? config : against;
    return {
      config,
      against,
      low,
      high,
      pooled,
      delta_minutes: value,
      verdict: stored.basis === "whatif" ? exactVerdict(value, user) : tested[at],
      waiting: { value: evaluator.mean(sample, ["waiting"]) },
      mistakes: { value: evaluator.mean(sample, MISTAKES) },
      unpooled: pooled ? unpooled.gap(sample) : null,
      delta_cost_usd: cost,
      dearer: isTrade ? dearer : null,
      worth_it_above_usd_per_hour: isTrade ? (-60 * cost) / minutes : null,
    };
  });
}

/** Each score at the values of fix_share between and beyond which it is a straight line. */
function fixShareCurve({ model, pooled, formulas: { fixShareBends } }, user) {
  const knots = [...new Set([0, ...fixShareBends.filter((bend) => bend > 0)])].sort(ascending);
  knots.push(knots.at(-1) + 1);
  const evaluators = knots.map((fix_share) => new Evaluator(model, { ...user, fix_share }, pooled));
  const samples = model.measured.configs;
  return {
    configs: samples.map((sample) => sample.names[0]),
    knots,
    scores: samples.map((sample) => evaluators.map((evaluator) => evaluator.score(sample))),
  };
}
