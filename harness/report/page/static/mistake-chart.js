// Each configuration's minutes as a mistake costs more, and where first place changes.

function scoreAt({ configs, knots, scores }, name, share) {
  const at = Math.min(
    knots.findLastIndex((knot) => knot <= share),
    knots.length - 2,
  );
  const own = scores[configs.indexOf(name)];
  return own[at] + ((own[at + 1] - own[at]) * (share - knots[at])) / (knots[at + 1] - knots[at]);
}

/** The values of fix_share at which two lines of the curve cross. The last stretch goes on without end. */
function ties({ configs, knots, scores }, one, other) {
  const others = scores[configs.indexOf(other)];
  const gaps = scores[configs.indexOf(one)].map((score, at) => score - others[at]);
  return knots.slice(1).flatMap((end, at) => {
    const start = knots[at];
    const rise = gaps[at + 1] - gaps[at];
    const root = start - (gaps[at] * (end - start)) / rise;
    const last = end === knots.at(-1) ? Infinity : end + TINY;
    return Math.abs(rise) > TINY && Math.max(start - TINY, TINY) <= root && root <= last ? [root] : [];
  });
}

function mistakeChart({ summary, curve }, ranked, series) {
  const { user } = summary;
  const minutes = (share) => share * summary.by_hand_minutes + user.escape_minutes;
  const firstAt = (share) => least(ranked, (config) => scoreAt(curve, config.name, share));
  const found = pairsOf(curve.configs).flatMap(([one, other]) =>
    ties(curve, one, other).map((share) => ({ share, y: scoreAt(curve, one, share), names: [one, other] })),
  );
  const crossings = found
    .sort((one, other) => one.share - other.share)
    .filter((one, at) => !at || one.share - found[at - 1].share > TINY);
  const changes = crossings.filter(({ share }) => firstAt(share * (1 - 1e-6)) !== firstAt(share * (1 + 1e-6)));
  const usual = 1.5 * Math.max(user.fix_share, 1);
  const near = changes.filter(({ share }) => share < 5 * usual);
  const zoom = byId("zoom");
  const widest = 1.3 * (near.at(-1)?.share ?? 0);
  zoom.parentElement.hidden = !near.length || widest > usual / 2;
  const last = zoom.checked && !zoom.parentElement.hidden ? 1.5 * widest : Math.max(usual, widest);
  chart(canvas("mistake"), "Your minutes against the cost of a mistake, for each configuration", (width) => {
    const shares = [...curve.knots.filter((knot) => knot < last), last];
    const scores = ranked.map((config) => shares.map((share) => scoreAt(curve, config.name, share)));
    const lostTo = byId("follow-ups") ? "taking over a task" : "a failure";
    const plot = new PointPlot(
      width,
      300,
      { title: `Minutes lost to ${lostTo} of average size`, values: shares.map(minutes), zero: !minutes(0) },
      { title: `Your minutes a task${countsMoney(summary) ? ", with money" : ""}`, values: scores.flat() },
    );
    const place = (share, score) => plot.place(minutes(share), score);
    const shown = crossings.filter(({ share }) => share <= last);
    const leads = shown.filter((one) => changes.includes(one));
    // Among many lines, those that are ever first stand out, and crossings further down are not marked.
    const isCrowded = ranked.length > COLOURS;
    const firsts = [firstAt(0), ...leads.map(({ share }) => firstAt(share * (1 + 1e-6)))];
    const lesser = isCrowded ? [] : shown.filter((one) => !leads.includes(one));
    const named = ranked.filter((config) => !isCrowded || firsts.includes(config));
    const faint = (config) => plainStyle("soft", { width: 0.5, size: 2.5, series: series.style(config).series });
    for (const [at, config] of ranked.entries()) {
      const style = named.includes(config) ? series.style(config) : faint(config);
      const points = shares.map((share, step) => place(share, scores[at][step]));
      plot.add(line(points, style));
      for (const step of [0, shares.length - 1]) {
        const text = `${fixed(scores[at][step], 1)} min, if ${lostTo} costs ${figure(minutes(shares[step]))} min`;
        plot.addPoint(points[step], style, [labelOf(config), text]);
      }
    }
    const crossing = plainStyle("soft", { hollow: true, size: 3 });
    const tie = ({ share, names }) => `${listed(names)} tie at ${figure(minutes(share))} min`;
    for (const one of lesser) plot.addPoint(place(one.share, one.y), crossing, ["Crossing", tie(one)]);
    for (const one of leads) {
      const [x, y] = place(one.share, one.y);
      plot.addTip(ring(x, y), { x, y, lines: ["First place changes", tie(one)] });
    }
    if (user.fix_share <= last) {
      const x = plot.x.at(minutes(user.fix_share));
      plot.add(rule("upright", x, plot.y.from, x, plot.y.to));
      plot.addLabel([x, plot.y.to + 20], `You: ${figure(minutes(user.fix_share))} min`);
    }
    plot.legend = [
      ...named.map((config) => [series.name(config), "both", series.style(config)]),
      ...(named.length < ranked.length ? [["The others", "line", plainStyle("soft", { width: 0.5 })]] : []),
      ...(lesser.length ? [["Crossing", "marker", crossing]] : []),
      ...(leads.length ? [["First place changes", "ring", {}]] : []),
    ];
    return plot;
  });
  const steps = changes.map(
    ({ share }) => `above ${figure(minutes(share))} minutes, ${labelOf(firstAt(share * (1 + 1e-6)))}`,
  );
  const start = labelOf(firstAt((changes[0]?.share ?? 1) / 2));
  return el(
    "p",
    {},
    steps.length
      ? `While a failure is cheap, ${start} is first; ${steps.join("; ")}.`
      : `${start} is first however long a failure takes to fix.`,
    summary.basis !== "whatif" && " These lines are means: the verdict says how sure the order is.",
  );
}
