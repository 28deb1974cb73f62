// Building the page. A string always becomes a text node, so nothing in a run can become markup.

const byId = (id) => document.getElementById(id);
const readData = (name) => JSON.parse(byId(`data-${name}`)?.textContent ?? "null");

function fill(parent, ...children) {
  const nodes = children.flat(Infinity).filter((child) => child || child === 0);
  parent.replaceChildren(...nodes.map((child) => (child instanceof Node ? child : printable(String(child)))));
  return parent;
}

/** `name` is a tag with any classes, as in "td.words". A function among the attributes listens for that event. */
function el(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(key, value);
    else if (value !== false && value !== null)
      element.setAttribute(key, value === true ? "" : printable(String(value)));
  }
  return fill(element, children);
}

/** A column with nothing known in it is left out, except cost, which a reader must not take for nothing. */
function tableOf({ title, header, rows, words = [0], notes = [], columnClasses = [], rowClasses = [] }) {
  const kept = [...header.keys()].filter(
    (at) => header[at] === "Cost" || rows.some((row) => ![UNKNOWN, ""].includes(row[at])),
  );
  const cells = (row, tag, attributes) =>
    kept.map((at) =>
      el(
        [tag, words.includes(at) && "words", columnClasses[at]].filter(Boolean).join("."),
        attributes ?? { "data-column": header[at] },
        row[at],
      ),
    );
  const table = el(
    "table",
    {},
    el("thead", {}, el("tr", {}, cells(header, "th", { scope: "col" }))),
    el(
      "tbody",
      {},
      rows.map((row, at) => el("tr", { class: rowClasses[at] ?? null }, cells(row, "td"))),
    ),
  );
  return [
    rows.length > 0 && el("div.scroll", { tabindex: 0, role: "group", "aria-label": title }, table),
    notes.map((note) => el(rows.length ? "p.soft" : "p", {}, note)),
  ];
}

/** Fills a section's body, or hides the section when there is nothing to put in it. */
function showSection(id, content) {
  byId(id).hidden = !content;
  if (content) refill(byId(id).querySelector(".body"), content);
}

/** What the reader had opened or chosen in `parent` stays so. */
function refill(parent, content) {
  const all = (tag) => [...parent.querySelectorAll(tag)];
  const wereOpen = all("details").map((details) => details.open);
  const choices = all("select").map((select) => select.selectedOptions[0]?.text);
  fill(parent, content);
  for (const [at, details] of all("details").entries()) details.open = wereOpen[at] ?? details.open;
  for (const [at, select] of all("select").entries()) {
    const chosen = [...select.options].find((option) => option.text === choices[at]);
    if (!chosen || chosen.selected) continue;
    chosen.selected = true;
    select.dispatchEvent(new Event("change"));
  }
}

/** A table that is wider than its room says so. */
function markOverflows() {
  const boxes = [...document.querySelectorAll(".scroll")];
  const overflows = boxes.map((box) => box.checkVisibility() && box.scrollWidth > box.clientWidth + 1);
  for (const [at, box] of boxes.entries()) box.classList.toggle("overflows", overflows[at]);
}
for (const event of ["load", "resize", "toggle"]) addEventListener(event, markOverflows, { capture: true });

// Paper has no way to open what is folded.
let foldedForScreen = [];
addEventListener("beforeprint", () => {
  foldedForScreen = [...document.querySelectorAll("details.on-paper:not([open])")];
  for (const details of foldedForScreen) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of foldedForScreen) details.open = false;
});
