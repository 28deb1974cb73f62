// The order by tokens/s beside the order by the user's time.

function slopeChart(configs, series) {
  if (configs.length < 2) return null;
  const bySpeed = [...configs].sort((one, other) => other.tokens_per_second - one.tokens_per_second);
  const rate = (config) => grouped(config.tokens_per_second, config.tokens_per_second >= 10 ? 0 : 1);
  const speed = (config) => `${rate(config)} tokens/s`;
  const minutes = (config) => `${fixed(config.ranked_minutes, 1)} min`;
  chart(canvas("slope"), "The order by tokens per second beside the order by your time", (width) => {
    const widest = (text) => Math.max(...configs.map((config) => textWidth(text(config)))) + 1;
    // Where there is no room to name both ends of a line, only its right end is named.
    const hasBothNames = width >= 560 || widest(series.name) < 0.3 * width;
    const room = Math.max(Math.min(widest(series.name), (hasBothNames ? 0.33 : 0.44) * width), 92);
    const [left, right] = [Math.max(hasBothNames ? room : 0, widest(speed)) + 14, width - room - 14];
    const nameOf = (config) => wrapped(series.name(config), room);
    const pitch = LINE_HEIGHT * (1 + Math.max(...configs.map((config) => nameOf(config).length))) + 8;
    const plot = new Plot(width, 24 + pitch * configs.length);
    const heightOf = (place) => 24 + pitch * (place + 0.5);
    const end = (side, x, y, name, text) => [
      label(`row-name.${side}`, x, y - LINE_HEIGHT / 2, name),
      label(`quiet.${side}`, x, y + (LINE_HEIGHT * name.length) / 2, text),
    ];
    plot.add(label("strong.end", left - 12, 10, "By tokens/s"), label("strong", right + 12, 10, "By your time"));
    for (const [at, config] of configs.entries()) {
      const style = series.style(config);
      const [from, to] = [heightOf(bySpeed.indexOf(config)), heightOf(at)];
      const lines = [
        labelOf(config),
        `Number ${bySpeed.indexOf(config) + 1} at ${speed(config)}`,
        `Number ${config.rank} at ${minutes(config)}`,
      ];
      plot.add(
        line(
          [
            [left, from],
            [right, to],
          ],
          style,
        ),
        svg(
          "g",
          { "data-series": style.series },
          end("end", left - 12, from, hasBothNames ? nameOf(config) : [], speed(config)),
          end("start", right + 12, to, nameOf(config), minutes(config)),
        ),
      );
      plot.addTip(marker(left, from, style), { x: left, y: from, lines });
      plot.addTip(marker(right, to, style), { x: right, y: to, lines });
    }
    return plot;
  });
  const [fastest] = bySpeed;
  return el(
    "p",
    {},
    `${labelOf(fastest)} streams fastest, at ${rate(fastest)} tokens/s, and is number ${fastest.rank} by your time.`,
  );
}
