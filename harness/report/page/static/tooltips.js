// A chart's tooltip. It follows the pointer to the nearest mark; with the keyboard, the chart is one stop and the arrow
// keys go from mark to mark.

const REACH = 40;

/** Fades every series but one, or none. */
function pickOut(figure, series) {
  for (const shape of figure.querySelectorAll(".plot [data-series], .legend > [data-series]")) {
    shape.classList.toggle("faded", series !== undefined && shape.dataset.series !== series);
  }
}

function addTooltip(figure, { picture, tips, width }) {
  const tooltip = el("div.tooltip", { hidden: true, "aria-hidden": "true" });
  let shown = null;

  function show(tip) {
    if (tip === shown) return;
    shown?.node.classList.remove("active");
    if (tip?.series !== shown?.series) pickOut(figure, tip?.series);
    shown = tip;
    tooltip.hidden = !tip;
    if (!tip) return;
    tip.node.classList.add("active");
    const [heading, ...rest] = tip.text;
    fill(
      tooltip,
      el("b", {}, heading),
      rest.map((text) => el("div", {}, text)),
    );
    const top = picture.getBoundingClientRect().top - figure.getBoundingClientRect().top + tip.y;
    const above = top - tooltip.offsetHeight - 16;
    const left = Math.min((tip.x ?? 0.65 * width) - tooltip.offsetWidth / 2, width - tooltip.offsetWidth);
    tooltip.style.translate = `${Math.round(Math.max(left, 0))}px ${Math.round(above < 0 ? top + 16 : above)}px`;
  }

  function follow({ clientX, clientY }) {
    const { left, top } = picture.getBoundingClientRect();
    const distance = ({ x, y }) => Math.hypot(x === null ? 0 : left + x - clientX, top + y - clientY);
    const nearest = least(tips, distance);
    show(nearest && distance(nearest) < REACH ? nearest : null);
  }

  function step(event) {
    if (event.key === "Escape") return show(null);
    const at = tips.findIndex(({ node }) => node === event.target);
    const keys = {
      ArrowRight: at + 1,
      ArrowDown: at + 1,
      ArrowLeft: at - 1,
      ArrowUp: at - 1,
      Home: 0,
      End: tips.length - 1,
    };
    if (!(event.key in keys)) return;
    event.preventDefault();
    tips[keys[event.key]]?.node.focus();
  }

  let stop = tips[0]?.node;
  stop?.setAttribute("tabindex", 0);
  figure.addEventListener("focusin", ({ target }) => {
    const tip = tips.find(({ node }) => node === target);
    if (!tip) return;
    stop.setAttribute("tabindex", -1);
    stop = target;
    stop.setAttribute("tabindex", 0);
    show(tip);
  });
  figure.addEventListener("focusout", () => show(null));
  figure.addEventListener("keydown", step);
  picture.addEventListener("pointermove", follow);
  picture.addEventListener("pointerdown", follow);
  picture.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || show(null));
  for (const entry of figure.querySelectorAll(".legend > [data-series]")) {
    entry.addEventListener("pointerenter", () => pickOut(figure, entry.dataset.series));
    entry.addEventListener("pointerleave", () => pickOut(figure));
  }
  figure.append(tooltip);
}
