// A trend for each figure, with the changes marked.

const trends = readData("history");
const AXES = {
  user_minutes: {},
  solved_rate: { tickformat: ".0%", autorangeoptions: { clipmin: -0.03, clipmax: 1.03 } },
  wait_seconds: { ticksuffix: " s", rangemode: "tozero" },
  tokens_per_second: { rangemode: "tozero" },
  cost_usd: { tickprefix: "$", rangemode: "tozero" },
  tier_served: { tickformat: ".0%", autorangeoptions: { include: 0.9, clipmax: 1.01 } },
  availability: { tickformat: ".0%", autorangeoptions: { include: 0.9, clipmax: 1.01 } },
};
const dateOf = ({ night }) => trends.nights[night].started_at;

function trendLine(config, number, key) {
  const { marker, line } = styleOf(number);
  const size = config.points.length > 60 ? 4 : 7;
  return {
    name: plotText(shortened(config.name)) + (config.simulated ? " (simulated)" : ""),
    x: config.points.map(dateOf),
    y: config.points.map((point) => point[key]),
    mode: "lines+markers",
    line: { ...line, width: 1.2 },
    marker: {
      ...marker,
      size: config.points.map((point) => (point.complete ? size : 9)),
      symbol: config.points.map((point) => (point.complete ? marker.symbol : `${marker.symbol}-open`)),
      line: { width: config.points.map((point) => (point.complete ? 0 : 1.5)) },
      opacity: 1,
    },
  };
}

/** On the picture of the figure that moved, and on the minutes, which every change bears on. */
function endpointRings(key) {
  const marks = trends.changes
    .filter(({ kind, figure }) => kind === "endpoint" && (key === "user_minutes" || [key, null].includes(figure)))
    .map((change) => ({
      change,
      point: trends.configs
        .find(({ name }) => name === change.config)
        .points.find(({ night }) => night === change.night),
    }));
  return {
    name: "Endpoint changed",
    mode: "markers",
    x: marks.map(({ change }) => dateOf(change)),
    y: marks.map(({ point }) => point[key]),
    hovertext: marks.map(({ change }) => plotText(`${change.config}: ${change.text}`)),
    hoverinfo: "text+x",
    marker: { symbol: "circle-open", size: 17, color: colour("text"), line: { width: 2.5 } },
  };
}

function ownChanges() {
  const own = trends.changes.filter(({ kind }) => kind !== "endpoint");
  const nights = [...new Set(own.map(({ night }) => night))];
  const marks = nights.map((night) => own.filter((change) => change.night === night));
  return {
    shapes: marks.map(([change]) => ({
      type: "line",
      x0: dateOf(change),
      x1: dateOf(change),
      yref: "paper",
      y0: 0,
      y1: 1,
      line: { color: colour("soft"), width: 1, dash: "dot" },
    })),
    annotations: marks.map((changes) => ({
      x: dateOf(changes[0]),
      y: 1,
      yref: "paper",
      yanchor: "top",
      showarrow: false,
      bgcolor: colour("card"),
      text: [...new Set(changes.map(({ kind }) => kind[0].toUpperCase()))].join(""),
      hovertext: changes.map(({ text }) => plotText(text)).join("<br>"),
    })),
  };
}

keepDrawn(() => {
  for (const [key, format] of Object.entries(AXES)) {
    byId(key).hidden = !trends.configs.some(({ points }) => points.some((point) => point[key] !== null));
    chart(
      byId(key).querySelector(".chart"),
      260 + 22 * Math.ceil(trends.configs.length / (isNarrow() ? 1 : 3)),
      `${key} by night`,
      () => ({
        traces: [...trends.configs.map((config, number) => trendLine(config, number, key)), endpointRings(key)],
        layout: { showlegend: true, xaxis: axis("", { type: "date" }), yaxis: axis("", format), ...ownChanges() },
      }),
    );
  }
});
