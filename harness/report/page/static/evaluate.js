// The ranking under other [user] values. The weights are formulas(user), which is written from analysis/user_time.py.
// The moments and critical values come from analysis/ranking/moments.py, which describes them.

const TOTAL = ["prompting", "waiting", "reviewing", "fixing"];
const MISTAKES = ["reviewing", "fixing"];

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
    Object.assign(this, { model, pooled, formulas: formulas(user) });
  }

  weights(parts) {
    return this.formulas.columns.map(({ part, weight }) => (parts.includes(part) ? weight : 0));
  }

  moments({ names, moments }) {
    return moments[this.pooled.filter((at) => names.some((name) => this.model.groups[at].includes(name))).join()];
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
    return Math.max((2 * cost ** 2) / (tasks - 1), asIfTypical);
  }

  /** A mean with its 95% interval. `exceeds` tests a distance against the standard error, at alpha / divisor. */
  estimate(sample, parts, floor = this.varianceFloor(sample)) {
    const { tasks, critical } = this.model.task_sets[sample.task_set];
    const value = this.mean(sample, parts);
    if (tasks < 2) return { value, tasks, low: null, high: null, exceeds: () => false };
    const error = Math.sqrt(Math.max(varianceOf(this.moments(sample), this.weights(parts)), floor) / tasks);
    const exceeds = (distance, divisor) => distance > TINY && distance >= critical[divisor - 1] * error;
    return { value, tasks, low: value - critical[0] * error, high: value + critical[0] * error, exceeds };
  }

  isWithin(groups, { names }) {
    return groups.some((at) => names.every((name) => this.model.groups[at].includes(name)));
  }

  /** A pooled pair shares its failures, so its variance needs no floor. */
  gap(pair) {
    return this.estimate(pair, [...TOTAL, "money"], this.isWithin(this.pooled, pair) ? 0 : this.varianceFloor(pair));
  }
}

/** The places of the declared groups that pass the pooling test, and of those that fail it. */
function testGroups(model, samples, user) {
  const unpooled = new Evaluator(model, user);
  const differs = (pair) => {
    const { value, exceeds } = unpooled.estimate(pair, MISTAKES, 0);
    return exceeds(Math.abs(value), 1);
  };
  const isRefuted = (at) =>
    samples.solved_differs[at] || samples.pairs.some((pair) => unpooled.isWithin([at], pair) && differs(pair));
  const places = [...model.groups.keys()];
  return { pooled: places.filter((at) => !isRefuted(at)), refuted: places.filter(isRefuted) };
}

/** Holm's method: reject all that are significant at alpha over the number still standing, until none is. */
function holm(items, isSignificant) {
  let standing = items;
  let before;
  do {
    before = standing.length;
    standing = standing.filter((item) => !isSignificant(item, before));
  } while (standing.length < before);
  const kept = new Set(standing);
  return items.map((item) => !kept.has(item));
}

const direction = (difference) => (difference < 0 ? "better" : "worse");

function testedVerdicts(model, samples, user, { pooled, refuted }) {
  const evaluator = new Evaluator(model, user, pooled);
  const gaps = samples.pairs.map((pair) => ({
    ...evaluator.gap(pair),
    tests: evaluator.isWithin([...pooled, ...refuted], pair) ? 2 : 1,
  }));
  const different = holm(gaps, (gap, standing) => gap.exceeds(Math.abs(gap.value), gap.tests * standing));
  const equivalent = holm(gaps, (gap, standing) =>
    gap.exceeds((user.margin_minutes ?? 0) - Math.abs(gap.value), standing),
  );
  return gaps.map((gap, at) => {
    if (gap.tasks < model.min_tasks) return "unclear";
    if (equivalent[at]) return "equivalent";
    return different[at] ? direction(gap.value) : "unclear";
  });
}

/** A verdict stands only if it would also hold with errors counted as failures. */
function verdicts(model, user, groups) {
  const found = testedVerdicts(model, model.measured, user, groups);
  if (!model.errors_as_failures) return found;
  const { pooled, refuted } = testGroups(model, model.errors_as_failures, user);
  const harshGroups = { pooled: pooled.filter((at) => groups.pooled.includes(at)), refuted };
  const harsh = testedVerdicts(model, model.errors_as_failures, user, harshGroups);
  return found.map((verdict, at) => (verdict === harsh[at] ? verdict : "unclear"));
}

/** The numbers of a what-if are given, so they have no sampling error. */
const exactVerdict = (difference, user) =>
  Math.abs(difference) <= (user.margin_minutes ?? TINY) ? "equivalent" : direction(difference);
