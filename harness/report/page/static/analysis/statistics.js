// This folder repeats harness/analysis, file for file, so that the page can judge again with no server.
// tests/report/test_page_figures.py holds the two to the same answers.

const ALPHA = 0.05, POWER = 0.8, MIN_TASKS = 10, MAX_TASKS = 100000, TINY = 1e-9;

const sum = (values) => values.reduce((total, value) => total + value, 0);
const average = (values) => sum(values) / values.length;
const least = (items, size) => items.reduce((best, item) => (size(item) < size(best) ? item : best), items[0]) ?? null;
const ascending = (one, other) => one - other;
const pairsOf = (items) => items.flatMap((one, at) => items.slice(at + 1).map((other) => [one, other]));

function covariance(ones, others) {
  const one = average(ones), other = average(others);
  return ones.length < 2 ? 0 : sum(ones.map((value, at) => (value - one) * (others[at] - other))) / (ones.length - 1);
}
const variance = (values) => covariance(values, values);

/** Stirling's series, which is exact enough from 15 up. */
function logGamma(x) {
  if (x < 15) return logGamma(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5) - 1 / (1680 * x ** 7);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}

/** The regularised incomplete beta function, by its continued fraction. */
function beta(x, a, b) {
  if (x <= 0) return 0;
  if (x > (a + 1) / (a + b + 2)) return 1 - beta(1 - x, b, a);
  let fraction = 1, above = 1, below = 0;
  for (let step = 1; step < 5000; step++) {
    const m = Math.floor(step / 2);
    const term = (step % 2 ? -(a + m) * (a + b + m) : m * (b - m)) * x / ((a + step - 1) * (a + step));
    below = 1 / (1 + term * below);
    above = 1 + term / above;
    fraction *= above * below;
    if (Math.abs(above * below - 1) < 1e-15) break;
  }
  return Math.exp(a * Math.log(x) + b * Math.log1p(-x) + logGamma(a + b) - logGamma(a) - logGamma(b)) / a / fraction;
}

const bothTails = (t, tasks) => beta((tasks - 1) / (tasks - 1 + t * t), (tasks - 1) / 2, 0.5);

const knownQuantiles = new Map();
function quantile(probability, tasks) {
  const key = `${probability} ${tasks}`;
  if (!knownQuantiles.has(key)) {
    let low = 0, high = 1000;
    while (high - low > 1e-12) {
      const middle = (low + high) / 2;
      if (bothTails(middle, tasks) > 2 * (1 - probability)) low = middle;
      else high = middle;
    }
    knownQuantiles.set(key, low);
  }
  return knownQuantiles.get(key);
}

class Mean {
  constructor(values, { floor = 0, looks = 1, leastVariance = 0 } = {}) {
    Object.assign(this, { value: average(values), tasks: values.length, floor, looks });
    this.variance = Math.max(variance(values), leastVariance);
  }

  error(tasks) {
    return Math.sqrt(Math.max(this.variance, this.floor / (tasks - 1)) / tasks);
  }

  get interval() {
    if (this.tasks < 2) return { value: this.value, low: null, high: null };
    const half = quantile(1 - ALPHA / 2, this.tasks) * this.error(this.tasks);
    return { value: this.value, low: this.value - half, high: this.value + half };
  }

  pDifferent() {
    return this.looks * this.pBeyond(Math.abs(this.value));
  }

  pEquivalent(margin) {
    return this.pBeyond(margin - Math.abs(this.value));
  }

  pBeyond(distance) {
    if (this.tasks < 2 || distance <= TINY) return 1;
    const error = this.error(this.tasks);
    return error ? bothTails(distance / error, this.tasks) : 0;
  }

  tasksToShow(distance, alpha) {
    for (let tasks = Math.max(this.tasks + 1, MIN_TASKS); tasks <= MAX_TASKS; tasks += 1 + Math.floor(tasks / 50)) {
      const errors = quantile(1 - alpha / this.looks / 2, tasks) + quantile(POWER, tasks);
      if (errors * this.error(tasks) < distance) return tasks;
    }
    return null;
  }
}

function holm(pValues) {
  const fallen = pValues.map(() => false);
  for (const [step, at] of [...pValues.keys()].sort((one, other) => pValues[one] - pValues[other]).entries()) {
    if (pValues[at] > ALPHA / (pValues.length - step)) break;
    fallen[at] = true;
  }
  return fallen;
}
