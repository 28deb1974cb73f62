const SAFE_SHARE_OF_HAND = 0.1;

function routingAdvice(means, { routes, labels }) {
  const plain = means.facts.configs.filter((name) => !routes.includes(name));
  if (plain.length < 2 || means.hand.length < 2 || !means.facts.has_waits) return null;
  const fast = least(plain, (name) => average(means.of(means.wait, name)));
  const others = plain.filter((name) => name !== fast && !together(means.groups, name, fast));
  if (!others.length) return null;
  const full = least(others, (name) => means.of(means.scores, name));
  const ways = Object.entries(labels)
    .filter(([, values]) => new Set(values).size > 1)
    .map(([key, values]) => routingBy(key, values, means, fast, full));
  return ways.length ? { fast, full, ways } : null;
}

function routingBy(key, labels, means, fast, full) {
  const extra = means.difference(means.ranked, fast, full), solved = means.difference(means.facts.solved, fast, full);
  const rows = new Map([...new Set(labels)].sort().map((label) => [label, []]));
  labels.forEach((label, t) => rows.get(label).push(t));
  const totals = new Map([...rows].map(([label, tasks]) => [label, sum(tasks.map((t) => extra[t]))]));
  const fastIsBetter = average(extra) < 0;
  const moved = labels.map((label, t) => fastIsBetter - (totals.get(label) - extra[t] < 0 && rows.get(label).length > 1));
  const advice = ([label, tasks]) => {
    const mean = (values) => average(tasks.map((t) => values[t]));
    const interval = means.mean(extra, solved, { rows: tasks }).interval;
    const margin = means.user.margin_minutes ?? SAFE_SHARE_OF_HAND * mean(means.hand);
    return {
      label, tasks: tasks.length, extra_minutes: interval,
      fast_solved_rate: mean(means.of(means.facts.solved, fast)),
      full_solved_rate: mean(means.of(means.facts.solved, full)),
      safe: tasks.length < MIN_TASKS ? "unclear" : interval.high <= margin ? "yes" : interval.low > 0 ? "no" : "unclear",
    };
  };
  return {
    by: key,
    against: fastIsBetter ? fast : full,
    saving_minutes: means.mean(...[extra, solved].map((values) => values.map((value, t) => value * moved[t]))).interval,
    labels: [...rows].map(advice),
  };
}
