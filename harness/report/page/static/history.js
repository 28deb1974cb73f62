// A trend for each figure, with the changes marked.

const trends = readData("history");
const links = readData("links");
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

function addTrend(plot, config, key) {
  const { times = 1, write } = FIGURES[key];
  const places = config.points.map((point) => plot.place(timeOf(point.night), point[key] && times * point[key]));
  const size = plot.width / trends.nights.length < 10 ? 2 : 3.5;
  const style = styleOf(trends.configs.indexOf(config));
  plot.add(line(places, { ...style, width: 1.4 }));
  for (const [at, point] of config.points.entries()) {
    if (!places[at]) continue;
    const changes = endpointChanges(config, point.night, key);
    const lines = [
      labelOf(config),
      `${dayOf(point.night)}: ${write(point[key])}${point.complete ? "" : " (partial)"}`,
      ...changes.map(({ text }) => capitalised(text)),
    ];
    if (changes.length) plot.add(svg("g", { "data-series": style.series }, ring(...places[at])));
    const own = { ...style, size: point.complete ? size : 4, hollow: !point.complete };
    plot.addPoint(places[at], own, lines, links[point.night] ?? undefined);
  }
}

function addOwnChanges(plot, names) {
  const own = trends.changes.filter(({ kind, config }) => kind !== "endpoint" && [null, ...names].includes(config));
  for (const night of new Set(own.map((change) => change.night))) {
    const changes = own.filter((change) => change.night === night);
    const [x, y] = [plot.x.at(timeOf(night)), plot.y.to];
    const lines = changes.map(({ config, text }) => (config ? `${config}: ${text}` : text));
    plot.addTip(rule("upright", x, y, x, plot.y.from), { x, y, lines: [`Your change on ${dayOf(night)}`, ...lines] });
    plot.addLabel([x, y + 2], capitalised(listed([...new Set(changes.map(({ kind }) => kind))])));
  }
}

function trendChart(key, configs) {
  const { times = 1, axis } = FIGURES[key];
  const drawn = configs.filter(({ points }) => points.some((point) => point[key] !== null));
  const values = drawn.flatMap(({ points }) => points.map((point) => point[key])).filter((value) => value !== null);
  byId(key).hidden = !drawn.length;
  chart(byId(key).querySelector(".chart"), `${byId(key).querySelector("h2").firstChild.data}, by night`, (width) => {
    const nights = { type: "time", values: [...trends.nights.keys()].map(timeOf) };
    const plot = new PointPlot(width, 240, nights, axis(values.map((value) => times * value)));
    for (const config of drawn) addTrend(plot, config, key);
    addOwnChanges(
      plot,
      drawn.map(({ name }) => name),
    );
    const nameOf = (config) => labelOf({ ...config, name: shortened(config.name) });
    plot.legend = drawn.map((config) => [nameOf(config), "both", styleOf(trends.configs.indexOf(config))]);
    if (plot.picture.querySelector(".ring")) plot.legend.push(["A change or a bad night", "ring", {}]);
    return plot;
  });
}

function showTrends() {
  const configs = trends.configs.filter(({ dropped }) => !dropped || byId("show-dropped").checked);
  for (const key of Object.keys(FIGURES)) trendChart(key, configs);
}

byId("show-dropped").addEventListener("change", showTrends);
keepDrawn(showTrends);
