// What load does: to the wait for the first token, and to one user's speed against the throughput for all.

const curves = readData("curves");
const levels = curves.flatMap((curve) => curve.levels);

/** `placeOf` gives a level's point or null, and `figuresOf` its line in the tooltip. */
function addCurves(plot, placeOf, figuresOf) {
  for (const [number, { name, knee, levels: own }] of curves.entries()) {
    plot.add(line(own.map(placeOf), styleOf(number)));
    for (const level of own.filter(placeOf)) {
      const isKnee = level.concurrency === knee;
      if (isKnee) plot.add(svg("g", { "data-series": number }, ring(...placeOf(level), 9)));
      plot.addPoint(placeOf(level), { ...styleOf(number), hollow: level.client_bound }, [
        name,
        `${count(level.concurrency, "user")}: ${figuresOf(level)}`,
        isKnee && "The first level past the knee",
        level.errors > 0 && `${level.errors} of ${count(level.requests, "request")} failed`,
        level.client_bound && "The harness itself lagged",
      ]);
    }
  }
  plot.legend = curves.map(({ name }, number) => [name, "both", styleOf(number)]);
  if (plot.picture.querySelector(".ring")) plot.legend.push(["First level past the knee", "ring", {}]);
  if (plot.picture.querySelector(".hollow"))
    plot.legend.push([
      "The harness lagged",
      "marker",
      plainStyle("soft", { symbol: SYMBOLS[1], hollow: true, size: 4 }),
    ]);
}

function queueingChart(width) {
  const users = [...new Set(levels.map((level) => level.concurrency))].sort(ascending);
  const waits = levels.flatMap(({ ttft_seconds: ttft }) => (ttft ? [ttft.p50, ttft.p90] : []));
  const plot = new PointPlot(
    width,
    300,
    { title: "Users at once (log scale)", type: "log", values: users, marked: users },
    spreadAxis("Seconds", waits, 50),
  );
  const placeOf = ({ concurrency, ttft_seconds: ttft }, point) => plot.place(concurrency, ttft?.[point] ?? null);
  for (const [number, curve] of curves.entries()) {
    const whisker = (level) => [placeOf(level, "p50"), placeOf(level, "p90"), null];
    plot.add(line(curve.levels.flatMap(whisker), { ...styleOf(number), dash: "none", width: 1 }));
  }
  addCurves(
    plot,
    (level) => placeOf(level, "p50"),
    ({ ttft_seconds: ttft }) => `${figure(ttft.p50)} s, and ${figure(ttft.p90)} s at the 90th percentile`,
  );
  return plot;
}

function streamingChart(width) {
  const rateOf = (level) => level.tokens_per_second?.p50 ?? null;
  const plot = new PointPlot(
    width,
    300,
    { title: "Total tokens/s", values: levels.map((level) => level.total_tokens_per_second), zero: true },
    { title: "Tokens/s for one user (median)", values: levels.map(rateOf), zero: true },
  );
  const placeOf = (level) => plot.place(level.total_tokens_per_second, rateOf(level));
  addCurves(
    plot,
    placeOf,
    (level) => `${figure(rateOf(level))} tokens/s each, ${figure(level.total_tokens_per_second)} in all`,
  );
  for (const [number, curve] of curves.entries()) {
    for (const level of curve.levels.filter(placeOf))
      plot.addLabel(placeOf(level), String(level.concurrency), styleOf(number));
  }
  return plot;
}

keepDrawn(() => {
  byId("queueing").hidden = !levels.some((level) => level.ttft_seconds);
  byId("streaming").hidden = !levels.some((level) => level.tokens_per_second && level.total_tokens_per_second);
  chart(byId("queueing").querySelector(".chart"), "Seconds to the first token against users", queueingChart);
  chart(byId("streaming").querySelector(".chart"), "Tokens/s for one user against the total", streamingChart);
});
