// The pictures. Each has the same figures in words or a table beside it.

const PARTS = { prompting: "", waiting: "/", reviewing: "", fixing: "x" };
const PATTERNS = ["", "/", "x", ".", "\\", "-", "|", "+"];

function showCharts(view) {
  const { summary } = view;
  const ranked = summary.configs.filter((config) => config.rank);
  const names = summary.configs.map((config) => config.name).sort();
  // Where all are simulated, the badge on each picture says so once.
  const mixed = summary.configs.some((config) => !config.simulated);
  const series = {
    name: (config) => plotText(shortened(config.name)) + (mixed && config.simulated ? " (simulated)" : ""),
    style: (config) => styleOf(names.indexOf(config.name)),
  };
  showSection("minutes", ranked.length > 0 && minutesChart(summary, ranked, series));
  showSection(
    "slope",
    slopeChart(
      ranked.filter((config) => config.tokens_per_second),
      series,
    ),
  );
  showSection("mistake", ranked.length > 1 && mistakeChart(view, ranked, series));
  showSection("money", moneyChart(ranked, series));
  showSection("ttft", spreadChart("ttft", summary, "ttft_percentiles", "Seconds to the first token", series));
  showSection("rate", spreadChart("rate", summary, "tokens_per_second_percentiles", "Tokens/s", series));
  showSection(
    "faults",
    faultChart(
      summary.configs.filter((config) => config.calls),
      series,
    ),
  );
  if (byId("follow-ups")) attemptsChart(ranked, series);
  if (summary.routing) routingChart(summary.routing);
}

const canvas = (id) => byId(id).querySelector(".chart");
const asTable = (table) => el("details.figures", {}, el("summary", {}, "The figures"), tableOf(table));
const legendHeight = (entries) => 22 * Math.ceil(entries / (isNarrow() ? 2 : 4));

function minutesChart(summary, ranked, series) {
  const rows = [...ranked.keys()];
  const totals = [...ranked.map((config) => config.user_minutes), summary.by_hand_minutes];
  chart(
    canvas("minutes"),
    100 + 36 * totals.length,
    "Minutes of prompting, waiting, reviewing and fixing for each configuration",
    () => {
      const bar = {
        type: "bar",
        orientation: "h",
        width: 0.66,
        hovertemplate: "%{fullData.name}: %{x:.2f} min<extra></extra>",
      };
      const parts = Object.entries(PARTS).map(([part, shape]) => ({
        ...bar,
        name: capitalised(part),
        y: rows,
        x: ranked.map((config) => config.minutes[part]),
        marker: {
          color: colour(part),
          pattern: { shape, fillmode: "overlay", fgcolor: colour("card"), fgopacity: 0.45, size: 7 },
          line: { color: colour("card"), width: 1 },
        },
      }));
      const hand = {
        ...bar,
        name: "By hand",
        y: [ranked.length],
        x: [summary.by_hand_minutes],
        showlegend: false,
        marker: { color: colour("line"), line: { color: colour("soft"), width: 1 } },
      };
      const annotations = totals.map((x, y) => ({
        x,
        y,
        text: `<b>${fixed(x, 1)}</b>`,
        xanchor: "left",
        xshift: 4,
        showarrow: false,
      }));
      return {
        traces: [...parts, hand],
        layout: {
          barmode: "stack",
          annotations,
          xaxis: axis("Your minutes a task", { range: [0, 1.14 * Math.max(...totals)] }),
          yaxis: rowAxis([...ranked.map(series.name), "By hand"]),
        },
      };
    },
  );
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

function slopeChart(configs, series) {
  if (configs.length < 2) return null;
  const bySpeed = [...configs].sort((one, other) => other.tokens_per_second - one.tokens_per_second);
  const rate = (config) => grouped(config.tokens_per_second, config.tokens_per_second >= 10 ? 0 : 1);
  chart(
    canvas("slope"),
    50 + 44 * configs.length,
    "The order by tokens per second beside the order by your time",
    () => {
      const side = (order, text) => ({
        ...rowAxis(order.map((config) => `<b>${series.name(config)}</b><br>${text(config)}`)),
        showline: false,
      });
      const title = (x, text) => ({
        x,
        y: 1,
        yref: "paper",
        yanchor: "bottom",
        text,
        showarrow: false,
        font: { color: colour("soft") },
      });
      const lines = configs.map((config, at) => ({
        x: [0, 1],
        y: [bySpeed.indexOf(config), at],
        mode: "lines+markers",
        hoverinfo: "skip",
        ...series.style(config),
      }));
      return {
        traces: [...lines, { x: [], y: [], yaxis: "y2" }],
        layout: {
          showlegend: false,
          margin: { t: 28, b: 4, l: 12, r: 12 },
          xaxis: { visible: false, range: [-0.06, 1.06], fixedrange: true },
          yaxis: side(bySpeed, (config) => `${rate(config)} tokens/s`),
          yaxis2: {
            ...side(configs, (config) => `${fixed(config.ranked_minutes, 1)} min`),
            overlaying: "y",
            side: "right",
            tickmode: "array",
          },
          annotations: [title(0, "By tokens/s"), title(1, "By your time")],
        },
      };
    },
  );
  const [fastest] = bySpeed;
  return el(
    "p",
    {},
    `${labelOf(fastest)} streams fastest, at ${rate(fastest)} tokens/s, and is number ${fastest.rank} by your time.`,
  );
}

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
    ties(curve, one, other).map((share) => ({ share, y: scoreAt(curve, one, share) })),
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
  chart(
    canvas("mistake"),
    330 + legendHeight(ranked.length + 2),
    "Your minutes against the cost of a mistake, for each configuration",
    () => {
      const shares = [...curve.knots.filter((knot) => knot < last), last];
      const lines = ranked.map((config) => ({
        name: series.name(config),
        x: shares.map(minutes),
        y: shares.map((share) => scoreAt(curve, config.name, share)),
        mode: "lines+markers",
        cliponaxis: false,
        hovertemplate: "%{y:.1f} min<extra>%{fullData.name}</extra>",
        line: series.style(config).line,
        marker: {
          ...series.style(config).marker,
          size: 9,
          opacity: shares.map((share) => (share === 0 || share === last ? 1 : 0)),
        },
      }));
      const marks = (name, points, marker) => ({
        name,
        x: points.map(({ share }) => minutes(share)),
        y: points.map(({ y }) => y),
        mode: "markers",
        marker,
        hovertemplate: "A tie at %{x:.1f} min<extra></extra>",
      });
      const shown = crossings.filter(({ share }) => share <= last);
      const leads = shown.filter((one) => changes.includes(one));
      const now = user.fix_share <= last ? [minutes(user.fix_share)] : [];
      return {
        traces: [
          ...lines,
          marks(
            "Crossing",
            shown.filter((one) => !leads.includes(one)),
            { symbol: "circle-open", size: 7, color: colour("soft") },
          ),
          marks("First place changes", leads, {
            symbol: "circle-open",
            size: 15,
            color: colour("text"),
            line: { width: 2.5 },
          }),
        ],
        layout: {
          xaxis: axis(`Minutes lost to ${byId("follow-ups") ? "taking over a task" : "a failure"} of average size`),
          yaxis: axis(`Your minutes a task${countsMoney(summary) ? ", with money" : ""}`),
          shapes: now.map((x) => ({
            type: "line",
            x0: x,
            x1: x,
            yref: "paper",
            y0: 0,
            y1: 1,
            line: { color: colour("soft"), width: 1, dash: "dot" },
          })),
          annotations: now.map((x) => ({
            x,
            y: 1,
            yref: "paper",
            yanchor: "top",
            xanchor: "right",
            text: `You: ${figure(x)} min`,
            showarrow: false,
          })),
        },
      };
    },
  );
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
    " These lines are means: the verdict says how sure the order is.",
  );
}

function moneyChart(ranked, series) {
  const priced = ranked.filter((config) => config.cost_usd !== null);
  const unpriced = ranked.filter((config) => config.cost_usd === null);
  if (priced.length < 2) return null;
  const beats = (one, other) =>
    one.cost_usd <= other.cost_usd &&
    one.user_minutes <= other.user_minutes &&
    (one.cost_usd < other.cost_usd || one.user_minutes < other.user_minutes);
  const frontier = priced
    .filter((config) => !priced.some((other) => beats(other, config)))
    .sort((one, other) => one.cost_usd - other.cost_usd);
  chart(
    canvas("money"),
    320 + legendHeight(priced.length + 1),
    "Your minutes against dollars for each configuration",
    () => ({
      traces: [
        {
          name: "Frontier",
          x: frontier.map((one) => one.cost_usd),
          y: frontier.map((one) => one.user_minutes),
          mode: "lines",
          hoverinfo: "skip",
          line: { color: colour("soft"), width: 2, dash: "dash" },
        },
        ...priced.map((config) => ({
          name: series.name(config),
          x: [config.cost_usd],
          y: [config.user_minutes],
          mode: "markers",
          cliponaxis: false,
          marker: { ...series.style(config).marker, size: 13 },
          hovertemplate: "%{y:.1f} min, $%{x:.3g}<extra>%{fullData.name}</extra>",
          error_y: {
            visible: config.low !== null,
            array: [config.high - config.user_minutes],
            arrayminus: [config.user_minutes - config.low],
            thickness: 1,
            width: 3,
            color: series.style(config).line.color,
          },
        })),
      ],
      layout: {
        xaxis: axis("Dollars a task", { rangemode: "tozero", tickprefix: "$" }),
        yaxis: axis("Your minutes a task"),
      },
    }),
  );
  return el(
    "p",
    {},
    `On the frontier, where nothing else is both cheaper and quicker on average: ${listed(frontier.map(labelOf))}.`,
    unpriced.length > 0 && ` Left out, as the cost is unknown: ${listed(unpriced.map(labelOf))}.`,
  );
}

function spreadChart(id, summary, key, title, series) {
  const configs = summary.configs.filter((config) => config[key]);
  const points = ["p1", "p10", "p25", "p50", "p75", "p90", "p99"];
  if (!configs.length) return null;
  const lowest = Math.min(...configs.map((config) => config[key].p1));
  const highest = Math.max(...configs.map((config) => config[key].p99));
  const isWide = lowest > 0 && highest > 30 * lowest;
  chart(canvas(id), 70 + 36 * configs.length, `${title}: the spread over turns for each configuration`, () => ({
    traces: configs.map((config, at) => ({
      type: "box",
      orientation: "h",
      y: [at],
      width: 0.55,
      hoverinfo: "x",
      line: { color: series.style(config).line.color, width: 2 },
      lowerfence: [config[key].p1],
      q1: [config[key].p25],
      median: [config[key].p50],
      q3: [config[key].p75],
      upperfence: [config[key].p99],
    })),
    layout: {
      showlegend: false,
      yaxis: rowAxis(configs.map(series.name)),
      xaxis: isWide
        ? axis(`${title} (log scale)`, { type: "log", minorloglabels: "complete" })
        : axis(title, { rangemode: "tozero" }),
    },
  }));
  return asTable({
    title,
    header: ["Configuration", ...points],
    rows: configs.map((config) => [labelOf(config), ...points.map((point) => figure(config[key][point]))]),
  });
}

function faultChart(configs, series) {
  const kinds = [...new Set(configs.flatMap((config) => Object.keys(config.faults)))].sort();
  if (!kinds.length) return null;
  chart(
    canvas("faults"),
    70 + legendHeight(kinds.length) + 36 * configs.length,
    "Faults in 100 calls, by kind, for each configuration",
    () => ({
      traces: kinds.map((kind, at) => ({
        type: "bar",
        orientation: "h",
        width: 0.66,
        name: kind,
        y: [...configs.keys()],
        x: configs.map((config) => (100 * (config.faults[kind] ?? 0)) / config.calls),
        hovertemplate: "%{fullData.name}: %{x:.1f}<extra></extra>",
        marker: {
          color: styleOf(at).line.color,
          line: { color: colour("card"), width: 1 },
          pattern: {
            shape: PATTERNS[(at % 7) + Math.floor(at / 7)],
            fillmode: "overlay",
            fgcolor: colour("card"),
            fgopacity: 0.55,
            size: 7,
          },
        },
      })),
      layout: {
        barmode: "stack",
        showlegend: true,
        xaxis: axis("Faults in 100 calls"),
        yaxis: rowAxis(configs.map(series.name)),
      },
    }),
  );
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

function attemptsChart(ranked, series) {
  const description = "The share solved after each attempt, against your minutes so far";
  chart(canvas("follow-ups"), 320 + legendHeight(ranked.length), description, () => ({
    traces: ranked.map((config) => ({
      name: series.name(config),
      x: config.attempts.map((attempt) => attempt.minutes_so_far),
      y: config.attempts.map((attempt) => attempt.solved_rate),
      text: config.attempts.map((_, at) => String(at + 1)),
      mode: "lines+markers+text",
      textposition: "top left",
      cliponaxis: false,
      hovertemplate: "Attempt %{text}: %{y:.0%} at %{x:.1f} min<extra>%{fullData.name}</extra>",
      ...series.style(config),
    })),
    layout: {
      showlegend: true,
      xaxis: axis("Your minutes a task so far, before taking any over"),
      yaxis: axis("Solved", { tickformat: ".0%" }),
    },
  }));
}

function routingChart({ fast, ways }) {
  const labels = ways.flatMap((way) => way.labels);
  chart(canvas("routing"), 100 + 28 * labels.length, "The extra minutes of the fast model for each label", () => ({
    traces: [
      ["yes", "Safe", "solved", "circle"],
      ["unclear", "Unclear", "soft", "diamond-open"],
      ["no", "Not safe", "silent", "x"],
    ].map(([safe, name, tone, symbol]) => {
      const own = labels.filter((label) => label.safe === safe);
      const extras = own.map((label) => label.extra_minutes);
      return {
        name,
        mode: "markers",
        y: own.map((label) => labels.indexOf(label)),
        x: extras.map(({ value }) => value),
        marker: { color: colour(tone), symbol, size: 10 },
        error_x: {
          array: extras.map(({ value, high }) => (high ?? value) - value),
          thickness: 1.5,
          width: 3,
          color: colour(tone),
        },
        hovertemplate: "%{x:+.1f} min<extra></extra>",
      };
    }),
    layout: {
      showlegend: true,
      xaxis: axis(`Extra minutes a task with ${plotText(shortened(fast))}`),
      yaxis: rowAxis(labels.map(({ label }) => plotText(shortened(label)))),
    },
  }));
}
