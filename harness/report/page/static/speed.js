// Speed for one user against throughput for all.

const curves = readData("curves");

keepDrawn(() =>
  chart(byId("chart"), "A chart of the tables below", (width) => {
    const plot = new PointPlot(
      width,
      340,
      { title: "Total tokens/s", values: curves.flatMap(({ x }) => x), zero: true },
      { title: "Tokens/s for one user (median)", values: curves.flatMap(({ y }) => y), zero: true },
    );
    for (const [number, { name, x, y, text }] of curves.entries()) {
      const places = x.map((total, at) => plot.place(total, y[at]));
      plot.add(line(places, styleOf(number)));
      for (const [at, place] of places.entries()) {
        if (!place) continue;
        const figures = `${count(text[at], "user")}: ${figure(y[at])} tokens/s each, ${figure(x[at])} in all`;
        plot.addPoint(place, styleOf(number), [name, figures]);
        plot.addLabel(place, String(text[at]), styleOf(number));
      }
    }
    plot.legend = curves.map(({ name }, number) => [name, "both", styleOf(number)]);
    return plot;
  }),
);
