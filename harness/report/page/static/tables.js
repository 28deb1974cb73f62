// The differences between pairs and the formula, which follow the controls.

function pairLabel(summary, pair) {
  const first = configNamed(summary, pair.config);
  const second = configNamed(summary, pair.against);
  return `${first.simulated && second.simulated ? first.name : labelOf(first)} - ${labelOf(second)}`;
}

function comparisonsTable(summary) {
  const withMoney = countsMoney(summary) || summary.comparisons.some((pair) => pair.money_minutes);
  const tasksDiffer = summary.comparisons.some((pair) => pair.tasks !== summary.tasks);
  const rows = summary.comparisons.map((pair) => [
    pairLabel(summary, pair),
    tasksDiffer ? String(pair.tasks) : "",
    signed(pair.delta_minutes, 2),
    span(pair.low, pair.high, 2, signed),
    signed(pair.waiting.value, 2),
    signed(pair.mistakes.value, 2),
    withMoney ? signed(pair.money_minutes, 2).replace("-0.00", "+0.00") : "",
    pair.verdict + (pair.pooled ? "*" : ""),
    pair.dearer ? `$${figure(pair.worth_it_above_usd_per_hour)} an hour${plausibleRates(pair.worth_it_interval)}` : "",
  ]);
  const notes = summary.comparisons
    .filter((pair) => pair.unpooled)
    .map(
      ({ config, against, unpooled }) =>
        `* If quality is equal. Without that assumption, ${config} - ${against} is ${signed(unpooled.value, 2)} (${span(unpooled.low, unpooled.high, 2, signed)}).`,
    );
  if (summary.comparisons.some((pair) => pair.dearer)) {
    notes.push(
      "Where the quicker of a pair costs more, its price pays if your hour is worth more than the last column. That is at the means, however unclear the verdict.",
    );
  }
  const header = [
    "Pair",
    "Tasks",
    "Minutes",
    "95% interval",
    "Waiting",
    "Mistakes",
    "Money",
    "Verdict",
    "Price pays above",
  ];
  return { title: "Differences for one task; below zero favours the first", header, rows, notes, words: [0, 7, 8] };
}

const LONG_TABLE = 10;

function showDifferences(summary) {
  const table = comparisonsTable(summary);
  const { length } = table.rows;
  const open = byId("all-pairs")?.open ?? false;
  const body =
    length > LONG_TABLE
      ? el("details.on-paper", { id: "all-pairs", open }, el("summary", {}, `Show all ${length}`), tableOf(table))
      : tableOf(table);
  showSection("differences", length > 0 && [el("h3", {}, table.title), body]);
}

function showFormula({ user }) {
  for (const slot of document.querySelectorAll("[data-user]")) fill(slot, user[slot.dataset.user] ?? "not set");
  byId("retries-counted").hidden = !user.count_retries;
}
