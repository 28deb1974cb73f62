// The report's pictures. Each has the same figures in words or a table beside it.

function showCharts(view) {
  const { summary } = view;
  const ranked = summary.configs.filter((config) => config.rank);
  const names = summary.configs.map((config) => config.name).sort();
  // Where all are simulated, the badge on each picture says so once.
  const mixed = summary.configs.some((config) => !config.simulated);
  const shortened = withoutSharedStart(names);
  const series = {
    name: (config) => shortened(config.name) + (mixed && config.simulated ? " (simulated)" : ""),
    style: (config) => styleOf(names.indexOf(config.name)),
  };
  showSection("minutes", ranked.length > 0 && minutesChart(summary, ranked, series));
  showSection(
    "slope",
    slopeChart(
      ranked.filter((config) => config.tokens_per_second),
      series,
    ),
  );
  showSection("mistake", ranked.length > 1 && mistakeChart(view, ranked, series));
  showSection("money", moneyChart(ranked, series));
  showSection("ttft", spreadChart("ttft", summary, "ttft_percentiles", "Seconds to the first token", series));
  showSection("rate", spreadChart("rate", summary, "tokens_per_second_percentiles", "Tokens/s", series));
  showSection(
    "faults",
    faultChart(
      summary.configs.filter((config) => config.calls),
      series,
    ),
  );
  if (byId("follow-ups")) attemptsChart(ranked, series);
  if (summary.routing) routingChart(summary.routing);
}

const canvas = (id) => byId(id).querySelector(".chart");
const asTable = (table) => el("details.figures", {}, el("summary", {}, "The figures"), tableOf(table));
