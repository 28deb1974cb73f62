// The ranking under other [user] values. The weights are formulas(user), which is written from analysis/user_time.py.
// The moments and critical values come from analysis/ranking/moments.py, which describes them.

const TOTAL = ["prompting", "waiting", "reviewing", "fixing"];
const MISTAKES = ["reviewing", "fixing"];
const RANKED = [...TOTAL, "money"];

const costFactor = (user) => user.cost_scale ?? user.wait_scale;
const meanOf = ({ columns, mean }, weights) => sum(columns.map((column, at) => weights[column] * mean[at]));

function varianceOf({ columns, covariance }, weights) {
  let total = 0;
  let cell = 0;
  for (const [at, one] of columns.entries()) {
    for (const other of columns.slice(at)) {
      total += (one === other ? 1 : 2) * weights[one] * weights[other] * covariance[cell++];
    }
  }
  return Math.max(total, 0);
}

/** Reads the model's samples for one user, with the groups at the places in `pooled` pooled. */
class Evaluator {
  constructor(model, user, pooled = []) {
    Object.assign(this, { model, pooled, formulas: formulas(user, model.most_follow_ups) });
  }

  weights(parts) {
    return this.formulas.columns.map(({ part, weight }) => (parts.includes(part) ? weight : 0));
  }

  moments({ groups, moments }) {
    return moments[groups.filter((at) => this.pooled.includes(at)).join()];
  }

  variance(sample, parts) {
    return varianceOf(this.moments(sample), this.weights(parts));
  }

  mean(sample, parts) {
    return meanOf(this.moments(sample), this.weights(parts));
  }

  score(sample) {
    return this.mean(sample, TOTAL) + this.mean(sample, ["money"]);
  }

  handRange(taskSet) {
    const hands = taskSet.extreme_hands.map((row) => sum(row.map((amount, at) => amount * this.formulas.hand[at])));
    return [Math.min(...hands), Math.max(...hands)];
  }

  /** The least variance that an estimate may have, as in TaskMinutes.mean. */
  varianceFloor(sample) {
    const taskSet = this.model.task_sets[sample.task_set];
    const { tasks } = taskSet;
    const { hand, failureShare, failureMinutes } = this.formulas;
    const cost = failureShare * meanOf(taskSet.hand, hand) + failureMinutes;
    const meanSquare = cost ** 2 + (failureShare ** 2 * varianceOf(taskSet.hand, hand) * (tasks - 1)) / tasks;
    const [smallest, largest] = this.handRange(taskSet);
    const asIfTypical = largest - smallest > TINY ? sample.solved_variance * meanSquare : 0;
    return Math.max((2 * this.model.floor_scale * cost ** 2) / (tasks - 1), asIfTypical);
  }

  /** A mean with its 95% interval. `exceeds` tests a distance against the standard error, at alpha / divisor. */
  estimate(sample, parts, floor = this.varianceFloor(sample)) {
    const { tasks } = this.model.task_sets[sample.task_set];
    const critical = this.model.critical[tasks];
    const value = this.mean(sample, parts);
    if (tasks < 2) return { value, tasks, low: null, high: null, exceeds: () => false };
    const error = Math.sqrt(Math.max(this.variance(sample, parts), floor) / tasks);
    const exceeds = (distance, divisor) => distance > TINY && distance >= critical[divisor - 1] * error;
    return { value, tasks, error, low: value - critical[0] * error, high: value + critical[0] * error, exceeds };
  }

  holds(group, { names }) {
    return names.every((name) => this.model.groups[group].includes(name));
  }

  isDeclared(pair) {
    return pair.groups.some((at) => this.holds(at, pair));
  }

  isPooled(pair) {
    return pair.groups.some((at) => this.pooled.includes(at) && this.holds(at, pair));
  }

  /** A pooled pair shares its failures, so its variance needs no floor. */
  gap(pair, parts = RANKED) {
    return this.estimate(pair, parts, this.isPooled(pair) ? 0 : this.varianceFloor(pair));
  }
}

/** The hourly rates at which a pair could tie, as in breakeven.fieller. `inDollars` weighs a dollar as a minute. */
function tyingRates(inDollars, pair) {
  const { value: minutes, tasks, error } = inDollars.gap(pair, TOTAL);
  if (tasks < 2) return null;
  const usd = inDollars.mean(pair, ["money"]);
  const usdVariance = inDollars.variance(pair, ["money"]);
  const covariance = (inDollars.variance(pair, RANKED) - inDollars.variance(pair, TOTAL) - usdVariance) / 2;
  const scale = inDollars.model.critical[tasks][0] ** 2 / tasks;
  const a = minutes ** 2 - scale * tasks * error ** 2;
  const b = 60 * (usd * minutes - scale * covariance);
  const k = 60 ** 2 * (usd ** 2 - scale * usdVariance);
  const discriminant = Math.max(b * b - a * k, 0);
  if (Math.abs(a) < TINY ** 2 || (a < 0 && discriminant === 0)) return { shape: "anything", low: null, high: null };
  const [low, high] = [-1, 1].map((sign) => (-b + sign * Math.sqrt(discriminant)) / a).sort(ascending);
  return { shape: a > 0 ? "between" : "outside", low, high };
}

/** The places of the declared groups that pass the pooling test. */
function pooledGroups(model, samples, user) {
  const unpooled = new Evaluator(model, user);
  const differs = (pair) => {
    const { value, exceeds } = unpooled.estimate(pair, MISTAKES, 0);
    return exceeds(Math.abs(value), 1);
  };
  const isRefuted = (at) =>
    samples.solved_differs[at] || samples.pairs.some((pair) => unpooled.holds(at, pair) && differs(pair));
  return [...model.groups.keys()].filter((at) => !isRefuted(at));
}

/** Holm's method: reject all that are significant at alpha over the number still standing, until none is. Returns the rest. */
function holm(items, isSignificant) {
  let standing = items;
  let before;
  do {
    before = standing.length;
    standing = standing.filter((item) => !isSignificant(item, before));
  } while (standing.length < before);
  return new Set(standing);
}

const direction = (difference) => (difference < 0 ? "better" : "worse");

/** Each pair's gap, with its two tests at alpha / divisor. */
function gapsOf(model, samples, user, pooled) {
  const evaluator = new Evaluator(model, user, pooled);
  return samples.pairs.map((pair) => {
    const { value, tasks, error, exceeds } = evaluator.gap(pair);
    const size = Math.abs(value);
    const tests = evaluator.isDeclared(pair) ? 2 : 1;
    const troubles = pair.names.flatMap((name) => model.troubles[name]);
    return {
      names: pair.names,
      value,
      tasks,
      reach: tasks > 1 ? model.critical_for_regret[tasks][tests - 1] * error : Infinity,
      troubles: [...new Set(troubles)].filter((kind) => kind !== "unpriced" || user.hourly_rate_usd).sort(),
      isDifferent: (divisor) => exceeds(size, tests * divisor),
      isEquivalent: (divisor) => (size <= TINY && error <= TINY) || exceeds((user.margin_minutes ?? 0) - size, divisor),
    };
  });
}

/** The gaps as measured, and with errors counted as failures. */
function bothGaps(model, user, pooled) {
  const gaps = gapsOf(model, model.measured, user, pooled);
  const withErrors = model.errors_as_failures;
  const stillPooled = withErrors && pooledGroups(model, withErrors, user).filter((at) => pooled.includes(at));
  return { gaps, harsh: withErrors ? gapsOf(model, withErrors, user, stillPooled) : gaps };
}

/** As in significance.py. A verdict stands only if it would also hold with errors counted as failures. */
function verdicts(model, { gaps, harsh }) {
  const families = {};
  for (const { troubles } of gaps) {
    if (troubles.join() in families) continue;
    const family = gaps.filter((gap) => gap.troubles.every((kind) => troubles.includes(kind)));
    families[troubles.join()] = {
      notDifferent: holm(family, (gap, standing) => gap.isDifferent(standing)),
      notEquivalent: holm(family, (gap, standing) => gap.isEquivalent(standing)),
    };
  }
  return gaps.map((gap, at) => {
    const { notDifferent, notEquivalent } = families[gap.troubles.join()];
    if (gap.tasks < model.min_tasks) return "unclear";
    if (!notEquivalent.has(gap)) return harsh[at].isEquivalent(notEquivalent.size + 1) ? "equivalent" : "unclear";
    if (notDifferent.has(gap) || !harsh[at].isDifferent(notDifferent.size + 1)) return "unclear";
    return direction(gap.value) === direction(harsh[at].value) ? direction(gap.value) : "unclear";
  });
}

/** The numbers of a what-if are given, so they have no sampling error. */
const exactVerdict = (difference, user) =>
  Math.abs(difference) <= (user.margin_minutes ?? TINY) ? "equivalent" : direction(difference);
