function withPooling(means, declared) {
  const differ = ([one, other]) =>
    [means.facts.solved, means.mistakes].some((grid) => new Mean(means.difference(grid, one, other)).pDifferent() < ALPHA);
  const refuted = declared.filter((group) => pairsOf(group).some(differ));
  return means.withGroups(declared.filter((group) => !refuted.includes(group)), refuted);
}

const together = (groups, config, against) => groups.some((group) => group.includes(config) && group.includes(against));
const orderedPairs = (means, order) => pairsOf(order.filter((name) => means.facts.configs.includes(name))).map((pair) => pair.reverse());
const differences = (means, order) => orderedPairs(means, order).map((pair) => gapIn(means, means.ranked, ...pair));

function gapIn(means, grid, config, against) {
  const values = means.difference(grid, config, against);
  const looks = together([...means.groups, ...means.refuted], config, against) ? 2 : 1;
  if (together(means.groups, config, against)) return new Mean(values, { looks });
  return means.mean(values, means.difference(means.facts.solved, config, against), { looks });
}

function verdicts(gaps, margin) {
  const different = holm(gaps.map((gap) => gap.pDifferent()));
  const equivalent = holm(gaps.map((gap) => (margin ? gap.pEquivalent(margin) : 1)));
  return gaps.map((gap, at) => {
    if (gap.tasks < MIN_TASKS || !(different[at] || equivalent[at])) return "unclear";
    return equivalent[at] ? "equivalent" : gap.value < 0 ? "better" : "worse";
  });
}

function compare(means, order, curve) {
  const gaps = differences(means, order), margin = means.user.margin_minutes, found = verdicts(gaps, margin);
  const own = means.withGroups([]);
  return orderedPairs(means, order).map(([config, against], at) => {
    const gap = gaps[at], size = Math.abs(gap.value), { low, high } = gap.interval;
    const pooled = together(means.groups, config, against);
    const waiting = new Mean(means.difference(means.waiting, config, against)).interval;
    const waitsDiffer = Math.abs(waiting.value) > 1e-12, failureMinutes = average(means.failureCosts);
    const [tie, tieInterval] = pooled ? [null, null] : failureCost(means, config, against);
    const needed = found[at] === "unclear" && gap.tasks > 1
      ? gap.tasksToShow(Math.max(size, (margin ?? 0) - size), ALPHA / gaps.length)
      : null;
    return {
      config, against, delta_minutes: gap.value, low, high, verdict: found[at], waiting, pooled,
      mistakes: gapIn(means, means.mistakes, config, against).interval,
      faster: waitsDiffer ? (waiting.value < 0 ? config : against) : null,
      affordable_failures: waitsDiffer && failureMinutes ? 100 * Math.abs(waiting.value) / failureMinutes : null,
      unpooled: pooled ? gapIn(own, own.ranked, config, against).interval : null,
      break_even_minutes: tie,
      break_even_interval: tieInterval,
      break_even_fix_share: pooled ? null : tyingFixShare(means, curve, config, against),
      more_tasks: needed && needed - gap.tasks,
      ...moneyBetween(means, config, against),
    };
  });
}

function moneyBetween(means, config, against) {
  const tasks = means.user.tasks_per_month, costs = means.facts.cost_usd;
  const isKnown = [config, against].every((name) => !means.of(costs, name).includes(null));
  const minutes = average(means.difference(means.minutes, config, against));
  const cost = isKnown ? average(means.difference(costs, config, against)) : null;
  const isTrade = isKnown && minutes * cost < 0 && Math.abs(minutes) > TINY;
  return {
    delta_hours_per_month: tasks && minutes * tasks / 60,
    delta_cost_usd: cost,
    delta_usd_per_month: isKnown ? tasks && cost * tasks : null,
    dearer: isTrade ? (cost < 0 ? against : config) : null,
    worth_it_above_usd_per_hour: isTrade ? -60 * cost / minutes : null,
  };
}
