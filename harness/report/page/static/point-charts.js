// The report's pictures of what the user's minutes buy: against dollars, and against tasks solved.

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
  chart(canvas("money"), "Your minutes against dollars for each configuration", (width) => {
    const plot = new PointPlot(
      width,
      320,
      {
        ...spreadAxis(
          "Dollars a task",
          priced.map((config) => config.cost_usd),
          30,
        ),
        prefix: "$",
      },
      {
        title: "Your minutes a task",
        values: priced.flatMap((config) => [config.low, config.user_minutes, config.high]),
      },
    );
    const place = (config, minutes = config.user_minutes) => plot.place(config.cost_usd, minutes);
    const isCrowded = priced.length > COLOURS;
    const edge = plainStyle("soft", { dash: DASHES[1], width: 1.5 });
    plot.add(
      line(
        frontier.map((config) => place(config)),
        edge,
      ),
      priced.map((config) =>
        line([place(config, config.low), place(config, config.high)], {
          ...series.style(config),
          dash: "none",
          width: isCrowded ? 0.4 : 1,
        }),
      ),
    );
    for (const config of priced) {
      plot.addPoint(place(config), { ...series.style(config), size: 6 }, [
        labelOf(config),
        `${fixed(config.user_minutes, 1)} min and ${dollars(config.cost_usd)} a task`,
        config.low !== null && `95% interval: ${span(config.low, config.high)} min`,
      ]);
    }
    for (const config of new Set([...frontier, ...(isCrowded ? [] : priced)])) {
      plot.addLabel(place(config), series.name(config), series.style(config));
    }
    plot.legend = [
      ...priced.map((config) => [series.name(config), "marker", series.style(config)]),
      ...(frontier.length > 1 ? [["Frontier", "line", edge]] : []),
    ];
    return plot;
  });
  return el(
    "p",
    {},
    `On the frontier, where nothing else is both cheaper and quicker on average: ${listed(frontier.map(labelOf))}.`,
    unpriced.length > 0 && ` Left out, as the cost is unknown: ${listed(unpriced.map(labelOf))}.`,
  );
}

function attemptsChart(ranked, series) {
  chart(canvas("follow-ups"), "The share solved after each attempt, against your minutes so far", (width) => {
    const all = ranked.flatMap((config) => config.attempts);
    const plot = new PointPlot(
      width,
      300,
      { title: "Your minutes a task so far, before taking any over", values: all.map((one) => one.minutes_so_far) },
      { title: "Solved", values: all.map((one) => 100 * one.solved_rate), suffix: "%", limits: [0, 100] },
    );
    const place = (attempt) => plot.place(attempt.minutes_so_far, 100 * attempt.solved_rate);
    for (const config of ranked) {
      plot.add(line(config.attempts.map(place), series.style(config)));
      for (const [at, attempt] of config.attempts.entries()) {
        const text = `Attempt ${at + 1}: ${percent(attempt.solved_rate)} at ${fixed(attempt.minutes_so_far, 1)} min`;
        if (place(attempt)) plot.addPoint(place(attempt), series.style(config), [labelOf(config), text]);
      }
    }
    for (const config of ranked) {
      for (const [at, attempt] of config.attempts.entries()) {
        if (place(attempt)) plot.addLabel(place(attempt), String(at + 1), series.style(config));
      }
    }
    plot.legend = ranked.map((config) => [series.name(config), "both", series.style(config)]);
    return plot;
  });
}
