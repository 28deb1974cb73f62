// The report's pictures that have a row for each configuration, or for each kind of task.

const PARTS = { prompting: 0, waiting: 1, reviewing: 0, fixing: 2 };

function minutesChart(summary, ranked, series) {
  const parts = Object.entries(PARTS).map(([part, hatch]) => [part, { colour: colour(part), hatch, series: part }]);
  const totals = [...ranked.map((config) => config.user_minutes), summary.by_hand_minutes];
  const description = "Minutes of prompting, waiting, reviewing and fixing for each configuration";
  chart(canvas("minutes"), description, (width) => {
    const axis = { title: "Your minutes a task", values: totals, zero: true };
    const plot = new RowPlot(
      width,
      [...ranked.map(series.name), "By hand"],
      axis,
      textWidth(fixed(Math.max(...totals), 1)),
    );
    const addBar = (at, name, lines, stacked) =>
      plot.addRow(at, [name, `${fixed(totals[at], 2)} min a task`, ...lines], (y) => [
        plot.stack(y, stacked),
        label("strong", plot.x.at(totals[at]) + 5, y, fixed(totals[at], 1)),
      ]);
    for (const [at, config] of ranked.entries()) {
      const lines = parts.map(([part]) => `${capitalised(part)}: ${fixed(config.minutes[part], 2)}`);
      addBar(
        at,
        labelOf(config),
        lines,
        parts.map(([part, style]) => [config.minutes[part], style]),
      );
    }
    addBar(ranked.length, "By hand", [], [[summary.by_hand_minutes, { colour: colour("line") }]]);
    plot.legend = parts.map(([part, style]) => [capitalised(part), "bar", style]);
    return plot;
  });
  const header = ["Configuration", ...Object.keys(PARTS).map(capitalised)];
  return asTable({
    title: "Where the minutes go",
    header,
    rows: ranked.map((config) => [
      labelOf(config),
      ...Object.keys(PARTS).map((part) => fixed(config.minutes[part], 2)),
    ]),
  });
}

function spreadChart(id, summary, key, title, series) {
  const configs = summary.configs.filter((config) => config[key]);
  const points = ["p1", "p10", "p25", "p50", "p75", "p90", "p99"];
  if (!configs.length) return null;
  chart(canvas(id), `${title}: the spread over turns for each configuration`, (width) => {
    const ends = configs.flatMap((config) => [config[key].p1, config[key].p99]);
    const plot = new RowPlot(width, configs.map(series.name), spreadAxis(title, ends, 30));
    for (const [at, config] of configs.entries()) {
      const { p1, p25, p50, p75, p99 } = config[key];
      const lines = [
        labelOf(config),
        `Median: ${figure(p50)}`,
        `Middle half: ${figure(p25)} to ${figure(p75)}`,
        `1st to 99th percentile: ${figure(p1)} to ${figure(p99)}`,
      ];
      const places = [p1, p25, p50, p75, p99].map(plot.x.at);
      plot.addRow(at, lines, (y) => boxAndWhiskers(places, y, plot.thickness, series.style(config).colour));
    }
    return plot;
  });
  return asTable({
    title,
    header: ["Configuration", ...points],
    rows: configs.map((config) => [labelOf(config), ...points.map((point) => figure(config[key][point]))]),
  });
}

function boxAndWhiskers([low, left, median, right, high], y, height, color) {
  const upright = (x, half) => `M${x} ${y - half}V${y + half}`;
  return svg(
    "g",
    { color },
    svg("path.line", { d: `${upright(low, 4)}M${low} ${y}H${high}${upright(high, 4)}`, "stroke-width": 1.5 }),
    svg("rect.box", { x: left, y: y - height / 2, width: right - left, height, rx: 2 }),
    svg("path.line", { d: upright(median, height / 2), "stroke-width": 2.5 }),
  );
}

function faultChart(configs, series) {
  const kinds = [...new Set(configs.flatMap((config) => Object.keys(config.faults)))].sort();
  if (!kinds.length) return null;
  chart(canvas("faults"), "Faults in 100 calls, by kind, for each configuration", (width) => {
    const styles = kinds.map((_, at) => ({ ...styleOf(at), hatch: at % HATCHES }));
    const rates = configs.map((config) => kinds.map((kind) => (100 * (config.faults[kind] ?? 0)) / config.calls));
    const axis = { title: "Faults in 100 calls", values: rates.map(sum), zero: true };
    const plot = new RowPlot(width, configs.map(series.name), axis, 24);
    for (const [at, own] of rates.entries()) {
      const lines = kinds.map((kind, place) => own[place] > 0 && `${kind}: ${figure(own[place])}`);
      plot.addRow(at, [labelOf(configs[at]), `${figure(sum(own))} in 100 calls`, ...lines], (y) => [
        plot.stack(
          y,
          own.map((rate, place) => [rate, styles[place]]),
        ),
        label("strong", plot.x.at(sum(own)) + 5, y, figure(sum(own))),
      ]);
    }
    plot.legend = kinds.map((kind, at) => [kind, "bar", styles[at]]);
    return plot;
  });
  const table = el("div");
  const byFaults = [...configs].sort((one, other) => sum(Object.values(other.faults)) - sum(Object.values(one.faults)));
  const show = () => fill(table, toolTable(byFaults[chooser.value], kinds, configs));
  const chooser = el(
    "select",
    { change: show },
    byFaults.map((config, value) => el("option", { value }, labelOf(config))),
  );
  show();
  return [el("p", {}, el("label", {}, "By kind and tool, for ", chooser)), table];
}

function toolTable(config, kinds, configs) {
  const tools = [...new Set(configs.flatMap((one) => Object.values(one.faults_by_tool).flatMap(Object.keys)))].sort();
  const most = Math.max(1, ...Object.values(config.faults_by_tool).flatMap(Object.values));
  const cell = (number = 0) => el("span.heat", { style: `--heat: ${(45 * number) / most}%` }, number || "·");
  return tableOf({
    title: "Faults by kind and tool",
    header: ["Fault", ...tools, "All"],
    notes: [`Of ${count(config.calls, "call")}.`],
    rows: kinds.map((kind) => [
      kind,
      ...tools.map((tool) => cell(config.faults_by_tool[kind]?.[tool])),
      config.faults[kind] ?? 0,
    ]),
  });
}

function routingChart({ fast, ways }) {
  const labels = ways.flatMap((way) => way.labels);
  const verdicts = {
    yes: ["Safe", "marker", plainStyle("solved")],
    unclear: ["Unclear", "marker", plainStyle("soft", { symbol: SYMBOLS[2], hollow: true })],
    no: ["Not safe", "marker", plainStyle("silent", { symbol: SYMBOLS[1] })],
  };
  const endsOf = ({ value, low, high }) => [low ?? value, high ?? value];
  chart(canvas("routing"), "The extra minutes of the fast model for each label", (width) => {
    const values = [0, ...labels.flatMap((one) => endsOf(one.extra_minutes))];
    const plot = new RowPlot(
      width,
      labels.map((one) => one.label),
      { title: `Extra minutes a task with ${fast}`, values },
    );
    for (const [at, { label: name, safe, extra_minutes: extra }] of labels.entries()) {
      const [verdict, , style] = verdicts[safe];
      const interval = extra.high !== null && `95% interval: ${span(...endsOf(extra), 1, signed)}`;
      plot.addRow(at, [name, `${verdict}: ${signed(extra.value, 1)} min`, interval], (y) => [
        line(
          endsOf(extra).map((end) => [plot.x.at(end), y]),
          { ...style, width: 1.5 },
        ),
        marker(plot.x.at(extra.value), y, style),
      ]);
    }
    plot.legend = Object.values(verdicts).filter((verdict) => labels.some(({ safe }) => verdicts[safe] === verdict));
    return plot;
  });
}
