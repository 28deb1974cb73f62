// Putting charts on the page, and keeping them drawn as its width, its theme and its medium change.

const PAPER_WIDTH = 660;
const NEAR = 300;
const narrowScreen = matchMedia("(max-width: 640px)");
const isNarrow = () => narrowScreen.matches;

const charts = new Map();
const watchers = [
  new ResizeObserver(() => requestAnimationFrame(drawWanted)),
  new IntersectionObserver(drawWanted, { rootMargin: `${NEAR}px` }),
];

/** `make(width)` gives a Plot, with any `legend`. It runs once the target is shown, and again at each new width. */
function chart(target, description, make) {
  charts.set(target, { description, make, drawnWidth: 0 });
  for (const watcher of watchers) watcher.observe(target);
  queueMicrotask(drawWanted);
}

/** So that a slider stays quick, a chart that is far off the screen keeps its old picture until it comes near. */
function drawWanted() {
  const isWanted = (target) => {
    const { top, bottom } = target.getBoundingClientRect();
    return !target.firstChild || (bottom >= -NEAR && top <= innerHeight + NEAR);
  };
  drawCharts([...charts.keys()].filter(isWanted));
}

function drawCharts(targets = [...charts.keys()], fixedWidth = null) {
  // All are measured before any is drawn, or the page would be laid out again for each.
  const widths = targets.map((target) => [target, target.clientWidth && (fixedWidth ?? target.clientWidth)]);
  for (const [target, width] of widths) {
    const one = charts.get(target);
    if (!width || width === one.drawnWidth) continue;
    one.drawnWidth = width;
    fill(target, figureOf(one.make(width), one.description));
  }
}

function figureOf(plot, description) {
  const { picture, titles = {}, legend = [] } = plot;
  const key = legend.length ? legendOf(legend) : null;
  const isKeyLong = key?.classList.contains("long");
  const figure = el(
    "figure",
    { "aria-label": description },
    !isKeyLong && key,
    titles.above && el("p.axis-title", {}, titles.above),
    picture,
    titles.below && el("p.axis-title.across", { style: `padding-left: ${plot.x.from}px` }, titles.below),
    isKeyLong && key,
  );
  addTooltip(figure, plot);
  return figure;
}

/** Runs `show` now, and again when the screen turns narrow or wide. Charts take a theme's colours from the styles. */
function keepDrawn(show) {
  const root = document.documentElement;
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  let chosen = null;
  const paint = (theme = chosen ?? (systemIsDark.matches ? "dark" : "light")) => {
    root.dataset.theme = theme;
  };
  byId("theme").addEventListener("click", () => {
    chosen = root.dataset.theme === "dark" ? "light" : "dark";
    paint();
  });
  systemIsDark.addEventListener("change", () => matchMedia("print").matches || paint());
  narrowScreen.addEventListener("change", () => matchMedia("print").matches || show());
  addEventListener("beforeprint", () => {
    paint("light");
    drawCharts(undefined, PAPER_WIDTH);
  });
  addEventListener("afterprint", () => {
    paint();
    drawCharts();
  });
  paint();
  show();
}
