// What a chart is made of: SVG shapes, text that fits its room, and a legend. charts.css gives them their looks.

const LINE_HEIGHT = 15;
const COLOURS = 8;
const HATCHES = 5;
const DASHES = ["none", "7 4", "2 3", "9 3 2 3", "13 4"];
const SYMBOLS = [
  "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
  "M-.9-.9H.9V.9H-.9z",
  "M0-1.25L1.25 0 0 1.25-1.25 0z",
  "M0-1.2L1.2.9H-1.2z",
  "M-.4-1.2H.4V-.4H1.2V.4H.4V1.2H-.4V.4H-1.2V-.4H-.4z",
  "M0 1.2L1.2-.9H-1.2z",
  "M-1-1H1L.3 0 1 1H-1L-.3 0z",
];

const colour = (name) => `var(--${name})`;

/** Each series differs in its marker and its dash as well as its colour. */
const styleOf = (number) => ({
  colour: colour(`series-${number % COLOURS}`),
  symbol: SYMBOLS[number % SYMBOLS.length],
  dash: DASHES[number % DASHES.length],
  series: number,
});
const plainStyle = (name, more = {}) => ({ colour: colour(name), symbol: SYMBOLS[0], dash: "none", ...more });

/** As `el`, for SVG. */
function svg(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(key, value);
  }
  return fill(element, children);
}

const marker = (x, y, { colour, symbol, series, size = 5, hollow = false }) =>
  svg(hollow ? "path.marker.hollow" : "path.marker", {
    d: symbol,
    transform: `translate(${x} ${y}) scale(${size})`,
    color: colour,
    "data-series": series,
  });

const ring = (x, y, r = 8) => svg("circle.ring", { cx: x, cy: y, r });
const rule = (kind, x1, y1, x2, y2) => svg(`line.${kind}`, { x1, y1, x2, y2 });

/** Through points [x, y]. A null among them leaves a gap. */
const line = (points, { colour, dash, series, width = 2 }) =>
  svg("path.line", {
    d: points.map((point, at) => (point ? `${points[at - 1] ? "L" : "M"}${point.join(" ")}` : "")).join(""),
    color: colour,
    "stroke-width": width,
    "stroke-dasharray": dash,
    "data-series": series,
  });

/** The hatches, which page.html defines, tell parts apart without their colours. */
function bar(x, y, width, height, { colour, hatch = 0, series }) {
  const box = { x, y, width, height };
  return svg(
    "g",
    { "data-series": series },
    svg("rect.block", { ...box, color: colour }),
    hatch > 0 && svg("rect", { ...box, fill: `url(#hatch-${hatch})` }),
  );
}

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `12px ${getComputedStyle(document.body).fontFamily}`;
const textWidth = (text) => ruler.measureText(printable(text)).width;

/** Lines that fit the room, broken after a separator where there is one. Nothing is cut: names may differ anywhere. */
function wrapped(text, room) {
  const words = text.split(/(?<=[-_/@:, ])/).flatMap((word) => (textWidth(word) > room ? [...word] : [word]));
  const lines = [""];
  for (const word of words) {
    if (lines.at(-1) && textWidth(lines.at(-1) + word) > room) lines.push("");
    lines[lines.length - 1] += word;
  }
  return lines;
}

/** One line or several, centred on `y`. `kind` is classes, as in "strong.end". */
function label(kind, x, y, text) {
  const lines = [text].flat();
  const top = y - (LINE_HEIGHT * (lines.length - 1)) / 2;
  const spans = lines.map((one, at) => svg("tspan", { x, y: top + LINE_HEIGHT * at + 4 }, one));
  return svg(`text.${kind}`, {}, spans);
}

/** Gives a function that leaves out of a long name the start that most of these share, if all then still differ. */
function withoutSharedStart(names) {
  const isShared = (start) => names.filter((name) => name.startsWith(start)).length > Math.max(names.length / 2, 1);
  const shorten = (name) => {
    const starts = [...name.matchAll(/[-_/@: ](?=.)/g)].map(({ index }) => name.slice(0, index + 1));
    const start = starts.findLast(isShared) ?? "";
    return name.length > 30 && start.length >= 12 ? `…${name.slice(start.length)}` : name;
  };
  const short = new Map(names.map((name) => [name, shorten(name)]));
  const areDistinct = new Set(short.values()).size === short.size;
  return (name) => (areDistinct ? short.get(name) : name);
}

const SWATCHES = {
  bar: (style) => bar(5, 1, 14, 12, style),
  marker: (style) => marker(12, 7, style),
  ring: (style) => ring(12, 7, style.size ?? 6),
  line: (style) =>
    line(
      [0, 24].map((x) => [x, 7]),
      style,
    ),
  both: (style) => [SWATCHES.line(style), SWATCHES.marker({ ...style, size: 4 })],
};

/** An entry is [name, swatch, style]. Pointing at one picks out its series. */
const legendOf = (entries) =>
  el(
    entries.length > COLOURS + 2 ? "ul.legend.long" : "ul.legend",
    {},
    entries.map(([name, swatch, style]) =>
      el(
        "li",
        { "data-series": style.series ?? null },
        svg("svg", { width: 24, height: 14, "aria-hidden": true }, SWATCHES[swatch](style)),
        el("span", {}, name),
      ),
    ),
  );
