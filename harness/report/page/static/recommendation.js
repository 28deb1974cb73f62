// The choice and its regret under other [user] values, as in analysis/ranking/recommendation.py.

/** The cheapest within the margin of the first. With an hourly rate it is the first, as the scores hold the cost. */
function pickConfig(ranked, user, margin) {
  const [first, ...others] = [...ranked].sort((one, other) => one.ranked_minutes - other.ranked_minutes);
  if (user.hourly_rate_usd || first.cost_usd === null) return first;
  return others
    .filter((other) => other.ranked_minutes <= first.ranked_minutes + margin && other.cost_usd !== null)
    .reduce((chosen, other) => (other.cost_usd < chosen.cost_usd * (1 - TINY) ? other : chosen), first);
}

/** Gives a function: an upper bound on the minutes by which one configuration trails another. */
function trailingBounds({ gaps, harsh }, isExact) {
  const bounds = new Map();
  for (const { names, value, reach } of [...gaps, ...harsh]) {
    for (const [key, gap] of [
      [JSON.stringify(names), value],
      [JSON.stringify(names.toReversed()), -value],
    ]) {
      bounds.set(key, Math.max(bounds.get(key) ?? -Infinity, gap + (isExact ? 0 : reach)));
    }
  }
  return (...names) => bounds.get(JSON.stringify(names)) ?? Infinity;
}

function recommendationFor(summary, model, gaps) {
  const { user, by_hand_minutes: byHand } = summary;
  const isExact = summary.basis === "whatif";
  const margin = user.margin_minutes ?? model.margin_share * byHand;
  const ranked = model.configs.map(({ names }) => configNamed(summary, names[0]));
  const chosen = pickConfig(ranked, user, margin);
  const covered = [...ranked, ...summary.configs.filter((config) => config.dropped_after)].map(({ name }) => name);
  const most = trailingBounds(gaps, isExact);
  const mayBeBest = covered.filter((one) => covered.every((other) => other === one || most(other, one) >= 0));
  const others = (mayBeBest.length ? mayBeBest : covered).filter((name) => name !== chosen.name);
  const regret = Math.max(0, ...others.map((name) => most(chosen.name, name)));
  const hasTooFewTasks = summary.tasks < model.min_tasks && !isExact;
  return {
    config: chosen.name,
    regret_minutes: Number.isFinite(regret) ? regret : null,
    settled: hasTooFewTasks ? covered.length === 1 : regret <= margin + TINY,
    margin_minutes: margin,
    by_hand_is_quicker: byHand < chosen.ranked_minutes,
  };
}
