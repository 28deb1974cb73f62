// The two kinds of chart: points on two axes, and named rows along one. scales.js says what an axis is.

const RIGHT_MARGIN = 12;
const roomAcross = (width) => (text) => Math.max(textWidth(text) + 16, 44, width / 12);

/** An SVG picture, and the marks in it that say their figures when they are pointed at or focused. */
class Plot {
  constructor(width, height) {
    Object.assign(this, { width, height, tips: [] });
    this.picture = svg("svg.plot", { width, height, viewBox: `0 0 ${width} ${height}` });
  }

  add(...shapes) {
    this.picture.append(...shapes.flat(Infinity).filter(Boolean));
  }

  /** The first of the lines is the tooltip's heading. A row, which has no `x`, answers along all its length. */
  addTip(shape, { x = null, y, lines, href }) {
    const text = lines.filter(Boolean).map(printable);
    const attributes = { href, role: href ? "link" : "img", "aria-label": text.join("; "), tabindex: -1 };
    const node = svg(href ? "a.tipped" : "g.tipped", attributes, shape);
    this.tips.push({ node, x, y, text, series: shape.dataset.series });
    this.add(node);
  }

  /** The grid of the x axis between two heights, and its labels at each of `labelHeights`. */
  addTicksAcross(top, bottom, labelHeights) {
    for (const { at, label: text, value } of this.x.ticks) {
      const half = textWidth(text) / 2;
      const x = Math.max(half, Math.min(at, this.width - half));
      this.add(rule(value === 0 ? "zero" : "grid", at, top, at, bottom));
      this.add(labelHeights.map((y) => label("tick.x.middle", x, y, text)));
    }
  }
}

class PointPlot extends Plot {
  constructor(width, height, xAxis, yAxis) {
    super(width, height);
    this.y = scaleOf(yAxis, height - 26, 18, () => 34);
    const left = 10 + Math.max(16, ...this.y.ticks.map((tick) => textWidth(tick.label)));
    this.x = scaleOf(xAxis, left, width - RIGHT_MARGIN, roomAcross(width));
    this.titles = { above: yAxis.title, below: xAxis.title };
    this.taken = [];
    for (const { at, label: text } of this.y.ticks) {
      this.add(rule("grid", left, at, this.x.to, at), label("tick.y.end", left - 7, at, text));
    }
    this.addTicksAcross(this.y.to, this.y.from, [height - 12]);
    this.add(rule("zero", left, this.y.from, this.x.to, this.y.from));
  }

  /** Null where either value is unknown, or has no place on its axis. */
  place(x, y) {
    const point = [this.x.at(x), this.y.at(y)];
    return x !== null && y !== null && point.every(Number.isFinite) ? point : null;
  }

  addPoint([x, y], style, lines, href) {
    this.addTip(marker(x, y, style), { x, y, lines, href });
    this.taken.push({ left: x - 5, right: x + 5, top: y - 5, bottom: y + 5 });
  }

  /** Beside its point, on the first side that is free of points and labels. With none free, the tooltip must do. */
  addLabel([x, y], text, { series } = {}) {
    const width = textWidth(text);
    const sides = [-11, 11, 0].flatMap((down) => [x + 9, x - 9 - width].map((left) => [left, y + down]));
    const isClear = (box) =>
      box.left >= this.x.from &&
      box.right <= this.width &&
      box.top >= 0 &&
      box.bottom <= this.y.from &&
      this.taken.every(
        (one) => one.right < box.left || box.right < one.left || one.bottom < box.top || box.bottom < one.top,
      );
    const box = sides
      .map(([left, middle]) => ({ left, right: left + width, top: middle - 8, bottom: middle + 8 }))
      .find(isClear);
    if (!box) return;
    this.taken.push(box);
    this.add(svg("g", { "data-series": series }, label("note", box.left, box.top + 8, text)));
  }
}

/** The names stand to the left of the rows, or over each where that would leave the rows too little room. */
class RowPlot extends Plot {
  constructor(width, names, xAxis, roomAtEnd = 0) {
    const longest = Math.max(...names.map(textWidth)) + 1;
    const isOver = width < 560 && longest > 0.3 * width;
    const room = isOver ? width - 8 : Math.min(longest, 0.4 * width);
    const lines = names.map((name) => wrapped(name, room));
    const isLong = names.length > 12;
    const heights = lines.map(({ length }) =>
      isOver ? LINE_HEIGHT * length + 26 : Math.max(LINE_HEIGHT * length + 8, isLong ? 26 : 34),
    );
    const top = isLong ? 22 : 2;
    const bottom = top + sum(heights);
    super(width, bottom + 24);
    this.x = scaleOf(xAxis, isOver ? 4 : room + 12, width - RIGHT_MARGIN - roomAtEnd, roomAcross(width));
    this.titles = { below: xAxis.title };
    this.thickness = isOver || isLong ? 16 : 20;
    this.addTicksAcross(top, bottom, isLong ? [10, bottom + 13] : [bottom + 13]);
    this.rows = heights.map((height, at) => {
      const start = top + sum(heights.slice(0, at));
      const y = isOver ? start + height - 14 : start + height / 2;
      const name = isOver
        ? label("row-name", 4, start + 3 + (LINE_HEIGHT * lines[at].length) / 2, lines[at])
        : label("row-name.end", room, y, lines[at]);
      return { y, name, band: svg("rect.band", { x: 0, y: start, width, height, rx: 4 }) };
    });
  }

  /** `draw` is given the height of the row's middle. */
  addRow(at, lines, draw) {
    const { y, name, band } = this.rows[at];
    this.addTip(svg("g", {}, band, name, draw(y)), { y, lines });
  }

  /** Parts are [value, style], laid end to end from 0. */
  stack(y, parts) {
    const ends = fromTo(0, parts.length).map((at) => this.x.at(sum(parts.slice(0, at).map(([value]) => value))));
    return parts.map(
      ([value, style], at) =>
        value > 0 && bar(ends[at], y - this.thickness / 2, ends[at + 1] - ends[at], this.thickness, style),
    );
  }
}
