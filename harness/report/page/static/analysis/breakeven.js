const ASSUMPTIONS = {
  attention: 1, fix_share: Infinity, review_share: Infinity, triage_share: Infinity, escape_minutes: Infinity,
  bad_call_seconds: Infinity, hand_minutes: Infinity, hand_scale: Infinity, wait_scale: Infinity,
};

function failureCost(means, config, against) {
  const waiting = means.difference(means.waiting, config, against);
  const failures = means.difference(means.facts.solved, against, config);
  const wait = average(waiting), rate = average(failures), tasks = waiting.length;
  const minutes = Math.abs(rate) > TINY && -wait / rate > 0 ? -wait / rate : null;
  if (tasks < 2) return [minutes, null];
  const scale = quantile(1 - ALPHA / 2, tasks) ** 2 / tasks;
  const a = rate ** 2 - scale * Math.max(variance(failures), 2 / (tasks - 1));
  const b = wait * rate - scale * covariance(waiting, failures), k = wait ** 2 - scale * variance(waiting);
  const discriminant = b * b - a * k;
  if (discriminant < 0 || Math.abs(a) < TINY ** 2 || (a < 0 && discriminant === 0)) {
    return [minutes, { shape: "anything", low: null, high: null }];
  }
  const [low, high] = [-1, 1].map((sign) => (-b + sign * Math.sqrt(discriminant)) / a).sort(ascending);
  return [minutes, { shape: a > 0 ? "between" : "outside", low, high }];
}

function tyingFixShare(means, curve, config, against) {
  return least(ties(curve, config, against), (share) => Math.abs(share - means.user.fix_share));
}

function sensitivity(means) {
  if (means.facts.configs.length < 2) return [];
  const ranges = Object.entries(ASSUMPTIONS).map(([key, most]) => holds(means, key, means.user[key], profile(means, key), most));
  if (means.hasCosts) {
    const rate = means.user.hourly_rate_usd, inverse = (bound) => (bound ? 1 / bound : null);
    const curve = curveThrough(means, [0, 1], (knot) => ({ hourly_rate_usd: knot || null }));
    const { key, low, high, below, above } = holds(means, "hourly_rate_usd", inverse(rate) ?? 0, curve, Infinity);
    ranges.push({ key, value: rate, low: inverse(high), high: inverse(low), below: above, above: below });
  }
  return ranges;
}

function profile(means, key) {
  const { fix_share: fix, review_share: review, triage_share: triage } = means.user;
  const bends = {
    fix_share: [review - triage],
    review_share: [triage + fix, triage + Math.max(fix, 1)],
    triage_share: [review - fix, review - Math.max(fix, 1)],
  }[key] ?? [];
  const knots = [...new Set([0, 1, ...bends.filter((bend) => bend > 0)])].sort(ascending);
  return curveThrough(means, [...knots, knots.at(-1) + 1], (knot) => ({ [key]: knot }));
}

function curveThrough(means, knots, valuesAt) {
  const rows = knots.map((knot) => means.withValues(valuesAt(knot)).scores), configs = means.facts.configs;
  return { configs, knots, scores: configs.map((_, c) => rows.map((row) => row[c])) };
}

/** The values of the curve's assumption at which two configurations score the same. */
function ties({ configs, knots, scores }, config, against, most = Infinity) {
  const others = scores[configs.indexOf(against)];
  const gaps = scores[configs.indexOf(config)].map((score, at) => score - others[at]);
  return knots.slice(1).flatMap((end, at) => {
    const start = knots[at], rise = gaps[at + 1] - gaps[at], root = start - gaps[at] * (end - start) / rise;
    const last = Math.min(end === knots.at(-1) ? Infinity : end + TINY, most);
    return Math.abs(rise) > TINY && Math.max(start - TINY, TINY) <= root && root <= last ? [root] : [];
  });
}

function holds(means, key, value, curve, most) {
  const found = curve.configs.flatMap((name) => ties(curve, name, means.first, most).map((tie) => [tie, name]));
  const [low, below] = least(found.filter(([tie]) => tie < value).reverse(), ([tie]) => -tie) ?? [null, null];
  const [high, above] = least(found.filter(([tie]) => tie >= value), ([tie]) => tie) ?? [null, null];
  return { key, value, low, high, below, above };
}
