// A trend for each figure, with the changes marked.

const trends = readData("history");
const SHARE = {
  times: 100,
  write: percent,
  axis: (values) => ({ values: [...values, 90, 100], suffix: "%", limits: [0, 100] }),
};
const FIGURES = {
  user_minutes: { write: (value) => `${fixed(value, 1)} min`, axis: (values) => ({ values }) },
  solved_rate: SHARE,
  wait_seconds: { write: (value) => `${figure(value)} s`, axis: (values) => spreadAxis("Seconds", values, 10) },
  tokens_per_second: {
    write: (value) => `${figure(value)} tokens/s`,
    axis: (values) => ({ title: "Tokens/s (log scale)", values, type: "log" }),
  },
  cost_usd: { write: dollars, axis: (values) => ({ ...spreadAxis("Dollars", values, 30), prefix: "$" }) },
  tier_served: SHARE,
  availability: SHARE,
};

const shortened = withoutSharedStart(trends.configs.map(({ name }) => name));
const timeOf = (night) => Date.parse(trends.nights[night].started_at);
const dayOf = (night) => new Date(timeOf(night)).toISOString().slice(0, 10);

/** On the picture of the figure that moved, and on the minutes, which every change bears on. */
const endpointChanges = (config, night, key) =>
  trends.changes.filter(
    (change) =>
      change.kind === "endpoint" &&
      change.config === config.name &&
      change.night === night &&
      (key === "user_minutes" || [key, null].includes(change.figure)),
  );

function addTrend(plot, config, style, key) {
  const { times = 1, write } = FIGURES[key];
  const places = config.points.map((point) => plot.place(timeOf(point.night), point[key] && times * point[key]));
  const size = plot.width / trends.nights.length < 10 ? 2 : 3.5;
  plot.add(line(places, { ...style, width: 1.4 }));
  for (const [at, point] of config.points.entries()) {
    if (!places[at]) continue;
    const changes = endpointChanges(config, point.night, key);
    if (changes.length) plot.add(svg("g", { "data-series": style.series }, ring(...places[at])));
    plot.addPoint(places[at], { ...style, size: point.complete ? size : 4, hollow: !point.complete }, [
      labelOf(config),
      `${dayOf(point.night)}: ${write(point[key])}${point.complete ? "" : " (partial)"}`,
      ...changes.map(({ text }) => capitalised(text)),
    ]);
  }
}

function addOwnChanges(plot) {
  const own = trends.changes.filter(({ kind }) => kind !== "endpoint");
  for (const night of new Set(own.map((change) => change.night))) {
    const changes = own.filter((change) => change.night === night);
    const [x, y] = [plot.x.at(timeOf(night)), plot.y.to];
    const lines = changes.map(({ config, text }) => (config ? `${config}: ${text}` : text));
    plot.addTip(rule("upright", x, y, x, plot.y.from), { x, y, lines: [`Your change on ${dayOf(night)}`, ...lines] });
    plot.addLabel([x, y + 9], [...new Set(changes.map(({ kind }) => kind[0].toUpperCase()))].join(""));
  }
}

function trendChart(key) {
  const { times = 1, axis } = FIGURES[key];
  const values = trends.configs
    .flatMap(({ points }) => points.map((point) => point[key]))
    .filter((value) => value !== null);
  byId(key).hidden = !values.length;
  chart(byId(key).querySelector(".chart"), `${byId(key).querySelector("h2").firstChild.data}, by night`, (width) => {
    const nights = { type: "time", values: [...trends.nights.keys()].map(timeOf) };
    const plot = new PointPlot(width, 230, nights, axis(values.map((value) => times * value)));
    for (const [number, config] of trends.configs.entries()) addTrend(plot, config, styleOf(number), key);
    addOwnChanges(plot);
    plot.legend = trends.configs.map((config, number) => [
      labelOf({ ...config, name: shortened(config.name) }),
      "both",
      styleOf(number),
    ]);
    return plot;
  });
}

keepDrawn(() => Object.keys(FIGURES).forEach(trendChart));
