// Speed for one user against throughput for all.

keepDrawn(() =>
  chart(byId("chart"), 500, "A chart of the tables below", () => ({
    traces: readData("curves").map(({ name, ...points }, number) => ({
      ...points,
      ...styleOf(number),
      name: plotText(name),
      mode: "lines+markers+text",
      textposition: number % 2 ? "bottom left" : "top right",
      cliponaxis: false,
    })),
    layout: {
      showlegend: true,
      xaxis: axis("Total tokens/s", { rangemode: "tozero" }),
      yaxis: axis("Tokens/s for one user (median)", { rangemode: "tozero" }),
    },
  })),
);
