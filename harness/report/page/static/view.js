// A view is what the page shows: Python's summary at first, and a copy with the evaluator's figures once a control moves.

const configNamed = (summary, name) => summary.configs.find((config) => config.name === name);
const countsMoney = (summary) => summary.configs.some((config) => config.ranked_minutes - config.user_minutes > TINY);
const involves = (pair, name) => pair.config === name || pair.against === name;
const otherSide = (pair, name) => (pair.config === name ? pair.against : pair.config);
const between = (comparisons, one, other) => comparisons.find((pair) => involves(pair, one) && involves(pair, other));
const loserOf = (pair) => ({ better: pair.against, worse: pair.config })[pair.verdict];

/** As in verdict.py. */
function frontOf(configs, comparisons) {
  const names = configs.filter((config) => config.rank).map((config) => config.name);
  const victors = (name) => comparisons.filter((pair) => loserOf(pair) === name).map((pair) => otherSide(pair, name));
  const first = names.find((name) => !victors(name).some((victor) => names.includes(victor))) ?? names[0];
  const unbeaten = names.filter((name) => name !== first && !victors(name).includes(first));
  const hasWon = names.length > 1 && !unbeaten.length && !victors(first).length;
  return { leaders: [first, ...unbeaten], winner: hasWon ? first : null };
}

function viewFor(inputs, user) {
  const { model, summary: stored } = inputs.summary.basis === "whatif" ? withLiveNumbers(inputs, user) : inputs;
  const pooled = pooledGroups(model, model.measured, user);
  const evaluator = new Evaluator(model, user, pooled);
  const configs = rankedConfigs(stored, evaluator, user);
  const gaps = bothGaps(model, user, pooled);
  const comparisons = comparedPairs(stored, evaluator, user, verdicts(model, gaps));
  const [taskSet] = model.task_sets;
  const [smallest, largest] = evaluator.handRange(taskSet);
  const summary = {
    ...stored,
    user,
    configs,
    comparisons,
    ...frontOf(configs, comparisons),
    by_hand_minutes: meanOf(taskSet.hand, evaluator.formulas.hand),
    hand_minutes_vary: largest - smallest > TINY,
  };
  const found = recommendationFor(summary, model, gaps);
  summary.recommendation = { ...found, parts: adviceFor(summary, found) };
  return { summary, curve: fixShareCurve(evaluator, user), hand_range: [smallest, largest] };
}

/** A stored dollar figure a task, at this user's scale. */
const rescaled = (usd, stored, user) => (usd === null ? null : (usd * costFactor(user)) / costFactor(stored.user));

function rankedConfigs(stored, evaluator, user) {
  const { model, pooled } = evaluator;
  const { order } = model;
  const watching = new Evaluator(model, { ...user, attention: 1 }, pooled);
  const scores = model.configs.map((sample) => evaluator.score(sample));
  const ranked = model.configs.map((sample, at) => {
    const config = configNamed(stored, sample.names[0]);
    const { value, low, high } = evaluator.estimate(sample, TOTAL);
    return {
      ...config,
      rank: 1 + scores.filter((score) => score < scores[at] - TINY).length,
      user_minutes: value,
      low: low === null ? null : Math.max(low, 0),
      high,
      ranked_minutes: scores[at],
      cost_usd: rescaled(config.cost_usd, stored, user),
      minutes: Object.fromEntries(TOTAL.map((part) => [part, evaluator.mean(sample, [part])])),
      wait_minutes: config.wait_minutes === null ? null : watching.mean(sample, ["waiting"]),
    };
  });
  // Ties stay in the order of the config file.
  ranked.sort((one, other) => one.rank - other.rank || order.indexOf(one.name) - order.indexOf(other.name));
  return [...ranked, ...stored.configs.filter((config) => !config.rank)];
}

function comparedPairs(stored, evaluator, user, tested) {
  const unpooled = new Evaluator(evaluator.model, user);
  const inDollars = new Evaluator(evaluator.model, { ...user, hourly_rate_usd: 60 }, evaluator.pooled);
  return evaluator.model.measured.pairs.map((sample, at) => {
    const { config, against, tasks, delta_cost_usd: storedCost } = stored.comparisons[at];
    const cost = rescaled(storedCost, stored, user);
    const { value, low, high } = evaluator.gap(sample);
    const pooled = evaluator.isPooled(sample);
    const minutes = evaluator.mean(sample, TOTAL);
    const isTrade = cost !== null && minutes * cost < 0 && Math.abs(minutes) > TINY;
    const dearer = cost > 0 ? config : against;
    return {
      config,
      against,
      tasks,
      low,
      high,
      pooled,
      delta_minutes: value,
      verdict: stored.basis === "whatif" ? exactVerdict(value, user) : tested[at],
      waiting: { value: evaluator.mean(sample, ["waiting"]) },
      mistakes: { value: evaluator.mean(sample, MISTAKES) },
      money_minutes: evaluator.mean(sample, ["money"]),
      unpooled: pooled ? unpooled.gap(sample) : null,
      delta_cost_usd: cost,
      dearer: isTrade ? dearer : null,
      worth_it_above_usd_per_hour: isTrade ? (-60 * cost) / minutes : null,
      worth_it_interval: isTrade ? tyingRates(inDollars, sample) : null,
    };
  });
}

/** Each score at the values of fix_share between and beyond which it is a straight line. */
function fixShareCurve({ model, pooled, formulas: { fixShareBends } }, user) {
  const knots = [...new Set([0, ...fixShareBends.filter((bend) => bend > 0)])].sort(ascending);
  knots.push(knots.at(-1) + 1);
  const evaluators = knots.map((fix_share) => new Evaluator(model, { ...user, fix_share }, pooled));
  const samples = model.configs;
  return {
    configs: samples.map((sample) => sample.names[0]),
    knots,
    scores: samples.map((sample) => evaluators.map((evaluator) => evaluator.score(sample))),
  };
}
