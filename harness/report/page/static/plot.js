// Drawing with Plotly: the theme, names that stay text, and drawing only what is in view.

const SYMBOLS = [
  "circle",
  "square",
  "diamond",
  "triangle-up",
  "x",
  "star",
  "triangle-down",
  "cross",
  "pentagon",
  "hourglass",
  "bowtie",
  "hexagram",
];
const DASHES = ["solid", "dash", "dot", "dashdot", "longdash"];
const COLOURS = 8;

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
/** Plotly reads tags in text, and %{...} in a template. */
const plotText = (text) => printable(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const isNarrow = () => innerWidth < 640;

function shortened(name) {
  const room = isNarrow() ? 13 : 26;
  const letters = [...name];
  const half = Math.floor(room / 2);
  return letters.length > room ? `${letters.slice(0, half).join("")}…${letters.slice(1 - half).join("")}` : name;
}

/** Each series differs in its marker and its dash as well as its colour. */
function styleOf(number) {
  const color = colour(`series-${number % COLOURS}`);
  return {
    marker: { color, symbol: SYMBOLS[number % SYMBOLS.length], size: 11 },
    line: { color, dash: DASHES[number % DASHES.length], width: 2 },
  };
}

const axis = (title, more = {}) => ({
  title: { text: title, standoff: 8, font: { size: isNarrow() ? 11 : 13 } },
  gridcolor: colour("line"),
  zerolinecolor: colour("soft"),
  automargin: true,
  fixedrange: true,
  ...more,
});

/** Rows by number, since two names may look alike once shortened. */
const rowAxis = (names) =>
  axis("", {
    tickvals: [...names.keys()],
    ticktext: names,
    range: [names.length - 0.5, -0.5],
    showgrid: false,
    zeroline: false,
    ticklabelstandoff: 8,
  });

const undrawn = new Map();
const inView = new Set();
const viewWatcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) inView[isIntersecting ? "add" : "delete"](target);
    drawInView();
  },
  { rootMargin: "200px" },
);

/** `make` gives { traces, layout }. It runs once the chart is near the screen, or about to be printed. */
function chart(target, height, description, make) {
  target.style.height = `${height}px`;
  target.setAttribute("role", "img");
  target.setAttribute("aria-label", printable(description));
  undrawn.set(target, make);
  viewWatcher.observe(target);
  requestAnimationFrame(drawInView);
}

// Starting the library takes longer than all the rest, so it waits until a chart is wanted. As a blob it is compiled
// beside the page's thread, and the controls go on answering meanwhile.
let library = null;
async function drawInView() {
  if (!inView.size || document.readyState !== "complete") return;
  library ??=
    window.Plotly ??
    new Promise((load) => {
      const src = URL.createObjectURL(new Blob([byId("plotly").text], { type: "text/javascript;charset=utf-8" }));
      document.head.append(el("script", { src, load }));
    });
  await library;
  drawCharts([...inView]);
}

function drawCharts(targets = [...undrawn.keys()], width = null) {
  if (!targets.length) return;
  if (!window.Plotly) document.head.append(Object.assign(el("script"), { text: byId("plotly").text })); // printing cannot wait
  for (const target of targets.filter((one) => undrawn.has(one) && one.offsetParent)) {
    const { traces, layout } = undrawn.get(target)();
    undrawn.delete(target);
    Plotly.react(
      target,
      traces,
      {
        font: { family: getComputedStyle(document.body).fontFamily, color: colour("text"), size: isNarrow() ? 11 : 13 },
        paper_bgcolor: "rgba(0,0,0,0)",
        plot_bgcolor: "rgba(0,0,0,0)",
        margin: { t: 12, r: 16, b: 12, l: 12 },
        legend: {
          orientation: "h",
          font: { size: isNarrow() ? 9 : 13 },
          x: 0,
          y: 1.02,
          yanchor: "bottom",
          traceorder: "normal",
          itemclick: false,
          itemdoubleclick: false,
        },
        hoverlabel: { bgcolor: colour("card"), bordercolor: colour("line"), font: { color: colour("text") } },
        dragmode: false,
        width: width ?? target.clientWidth,
        height: target.clientHeight,
        ...layout,
      },
      { displayModeBar: false },
    );
  }
}

const PAPER_WIDTH = 660;

/** Runs `show` now, and again whenever the theme, the width or the medium changes. */
function keepDrawn(show) {
  const root = document.documentElement;
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  let chosen = null;
  let width = innerWidth;
  const paint = (theme = chosen ?? (systemIsDark.matches ? "dark" : "light")) => {
    root.dataset.theme = theme;
    show();
  };
  byId("theme").addEventListener("click", () => {
    chosen = root.dataset.theme === "dark" ? "light" : "dark";
    paint();
  });
  systemIsDark.addEventListener("change", () => matchMedia("print").matches || paint());
  addEventListener("resize", () => {
    if (width === innerWidth) return;
    width = innerWidth;
    show();
  });
  addEventListener("beforeprint", () => {
    paint("light");
    drawCharts(undefined, PAPER_WIDTH);
  });
  addEventListener("afterprint", () => paint());
  addEventListener("load", drawInView);
  paint();
}
