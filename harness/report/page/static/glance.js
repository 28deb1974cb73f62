// The first screen's picture: your minutes against the price. A dot carries its rank, so long names need no room.

const GLANCE = { width: 320, height: 236, left: 34, right: 14, top: 22, bottom: 34 };

/** The first of these that is known for all, and differs between them, goes across. */
const ACROSS = [
  { key: "cost_usd", title: "Dollars a task", write: dollars, prefix: "$" },
  { key: "wait_minutes", title: "Minutes of waiting a task", write: figure },
  { key: "solved_rate", title: "Share solved", write: percent, times: 100, suffix: "%", limits: [0, 100] },
];

/** A number that would cover another moves sideways, on a line from its dot. */
function freePlace([x, y], taken) {
  const isFree = (at) =>
    at >= GLANCE.left && at <= GLANCE.width - 10 && taken.every(([tx, ty]) => Math.hypot(tx - at, ty - y) >= 18);
  return [[0, 20, -20, 40, -40, 60, -60].map((shift) => x + shift).find(isFree) ?? x, y];
}

function showGlance(summary) {
  const { width, height, left, right, top, bottom } = GLANCE;
  const { recommendation, by_hand_minutes: byHand } = summary;
  const ranked = summary.configs.filter((config) => config.rank);
  const numbered = shownFirst(summary).filter((config) => config.rank);
  const tellsApart = ({ key }) =>
    ranked.every((config) => config[key] !== null) && ranked.some((config) => config[key] !== ranked[0][key]);
  const across = ACROSS.find(tellsApart) ?? ACROSS.at(-1);

  // The scales fit the rows that are shown first, or a far tail would squeeze those together.
  const ends = numbered.flatMap((config) => [config.low ?? config.user_minutes, config.high ?? config.user_minutes]);
  const best = ranked[0].user_minutes;
  const margin = recommendation.margin_minutes;
  ends.push(Math.max(best - margin, 0), best + 2 * margin); // or a gap of seconds would fill the picture
  const reach = Math.max(...ends) - Math.min(...ends);
  if (byHand < Math.max(...ends) + reach / 2) ends.push(byHand);
  const acrossOf = (config) => config[across.key] * (across.times ?? 1);
  const xAxis = { ...across, values: numbered.map(acrossOf), zero: true };
  const yAxis = { values: ends, limits: [0, Infinity] };
  const x = scaleOf(xAxis, left, width - right, (label) => textWidth(label) + 20);
  const y = scaleOf(yAxis, height - bottom, top, () => 26);

  const text = (x, y, anchor, words) => svg("text", { x, y, "text-anchor": anchor }, words);
  const gridLine = (minutes) => svg("line", { x1: left, x2: width - right, y1: y.at(minutes), y2: y.at(minutes) });
  const placeOf = (config) => [x.at(acrossOf(config)), y.at(config.user_minutes)];
  const isChosen = (config) => config.name === recommendation.config;
  const numbers = new Map();
  for (const config of numbered.toSorted((one, other) => isChosen(other) - isChosen(one)))
    numbers.set(config, freePlace(placeOf(config), [...numbers.values()]));
  const group = (config, ...shapes) =>
    svg(
      `g.dot${isChosen(config) ? ".chosen" : ""}${numbers.has(config) ? "" : ".faint"}`,
      {},
      svg("title", {}, `${config.name}: ${fixed(config.user_minutes, 1)} min, ${across.write(config[across.key])}`),
      shapes,
    );
  const dot = (config) => {
    const [cx, cy] = placeOf(config);
    const hasWhisker = numbers.has(config) && config.low !== null;
    return group(
      config,
      svg("circle", { cx, cy, r: 3.5 }),
      numbers.has(config) && svg("line.tether", { x1: cx, y1: cy, x2: numbers.get(config)[0], y2: cy }),
      hasWhisker && svg("line", { x1: cx, x2: cx, y1: y.at(config.low), y2: y.at(config.high) }),
    );
  };
  const number = ([config, [cx, cy]]) =>
    group(config, svg("circle", { cx, cy, r: isChosen(config) ? 10 : 8.5 }), text(cx, cy + 4, "middle", config.rank));
  const inView = ranked.filter((config) => {
    const [cx, cy] = placeOf(config);
    return cx <= x.to && cy >= y.to && cy <= y.from;
  });
  const nearTop = y.at(best + margin);
  const hasBand = ranked.length > 1 && !countsMoney(summary);
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": `Your minutes against ${across.title.toLowerCase()}`,
    },
    hasBand &&
      svg("rect", {
        class: "near",
        x: left,
        width: width - right - left,
        y: nearTop,
        height: y.at(best) - nearTop,
      }),
    y.ticks.map((tick) => [gridLine(tick.value), text(left - 6, tick.at + 4, "end", tick.label)]),
    x.ticks.map((tick) => text(tick.at, height - bottom + 15, "middle", tick.label)),
    text(0, 11, "start", "Your minutes a task; lower is better"),
    text((left + width - right) / 2, height - 4, "middle", across.title),
    ends.includes(byHand) &&
      svg("g", { class: "hand" }, gridLine(byHand), text(left + 3, y.at(byHand) - 4, "start", "By hand")),
    inView.map(dot),
    [...numbers].reverse().map(number),
  );
  const caption = [
    "Numbers are ranks, and blue is the chosen one.",
    ranked[0].low !== null && "Lines are 95% intervals.",
    hasBand && "Shaded: tied for first place.",
    inView.length < ranked.length && `Not shown: ${ranked.length - inView.length} more, far behind.`,
  ];
  fill(byId("glance"), picture, el("figcaption.soft", {}, caption.filter(Boolean).join(" ")));
}
