// The tables that change with [user], cell for cell as summary.md has them.

function pairLabel(summary, pair) {
  const first = configNamed(summary, pair.config), second = configNamed(summary, pair.against);
  return `${first.simulated && second.simulated ? first.name : labelOf(first)} - ${labelOf(second)}`;
}

function comparisonsTable(summary) {
  const rows = summary.comparisons.map((pair) => [
    pairLabel(summary, pair), signed(pair.delta_minutes, 2), span(pair.low, pair.high, 2, signed),
    signed(pair.waiting.value, 2), signed(pair.mistakes.value, 2),
    countsMoney(summary) ? signed(pair.delta_minutes - pair.waiting.value - pair.mistakes.value, 2).replace("-0.00", "+0.00") : "",
    pair.verdict + (pair.pooled ? "*" : ""),
  ]);
  const notes = summary.comparisons.filter((pair) => pair.unpooled).map(({ config, against, unpooled }) =>
    `* If quality is equal. Without that assumption, ${config} - ${against} is ${signed(unpooled.value, 2)} (${span(unpooled.low, unpooled.high, 2, signed)}).`);
  const header = ["Pair", "Minutes", "95% interval", "Waiting", "Mistakes", "Money", "Verdict"];
  return { title: "Differences for one task; below zero favours the first", header, rows, notes, words: [0, 6] };
}

function costRange(costs) {
  if (!costs) return "";
  const low = Math.max(costs.low ?? 0, 0), high = Math.max(costs.high ?? 0, 0);
  if (costs.shape === "between") return ` (95% interval ${figure(low)} to ${figure(high)})`;
  if (costs.shape === "anything" || !high) return " (the data rule out no cost)";
  return ` (95% interval ${low ? `up to ${figure(low)}, or ` : ""}${figure(high)} and above)`;
}

function priceSentence(pair) {
  const worth = `price of ${pair.dearer} is worth it above $${figure(pair.worth_it_above_usd_per_hour)} an hour`;
  if (pair.verdict === "unclear") return `This run does not settle the pair; only if the means hold, the ${worth}.`;
  return `The ${worth}${pair.pooled ? ", if quality is equal" : ""}.`;
}

function breakEvenSentences(summary, pair) {
  const ties = [
    pair.break_even_minutes !== null && `They tie if a failure costs ${figure(pair.break_even_minutes)} minutes${costRange(pair.break_even_interval)}.`,
    pair.break_even_fix_share !== null && `They tie at a fix_share of ${figure(pair.break_even_fix_share)}.`,
  ];
  return [
    ...(summary.hand_minutes_vary ? ties.reverse() : ties),
    pair.affordable_failures !== null && `Its shorter wait lets ${pair.faster} afford ${figure(pair.affordable_failures)} more failures in 100.`,
    pair.dearer && priceSentence(pair),
  ].filter(Boolean);
}

function breakEvensTable(summary) {
  const notes = summary.comparisons
    .filter((pair) => [summary.baseline, summary.configs[0].name].some((name) => name === pair.config || name === pair.against))
    .map((pair) => [pairLabel(summary, pair), breakEvenSentences(summary, pair).join(" ")])
    .filter(([, text]) => text)
    .map(([label, text]) => [el("b", {}, `${label}:`), ` ${text}`]);
  return { title: "Break-even points", header: [], rows: [], notes };
}

function sensitivityTable(summary) {
  const bounded = summary.sensitivity.filter((one) => one.low !== null || one.high !== null);
  const beyond = (word, bound, name) => (bound === null ? "" : `${word} ${figure(bound)}: ${labelOf(configNamed(summary, name))}`);
  const rows = bounded.map((one) => [
    one.key, one.value === null ? "not set" : figure(one.value), beyond("below", one.low, one.below), beyond("above", one.high, one.above),
  ]);
  const steady = summary.sensitivity.filter((one) => !bounded.includes(one)).map((one) => one.key);
  return {
    title: `What would take first place from ${labelOf(summary.configs[0])}, one assumption at a time`,
    header: ["Assumption", "Now", "If lower", "If higher"], rows, words: [0, 2, 3],
    notes: steady.length ? [`It stays first at any ${rows.length ? "other value" : "value"} of ${steady.join(", ")}.`] : [],
  };
}

function monthlyTable(summary) {
  const tasks = summary.user.tasks_per_month;
  const rows = summary.configs.filter((one) => one.hours_per_month).map((one) => [labelOf(one), grouped(one.hours_per_month, 1), dollars(one.usd_per_month)]);
  if (rows.length) rows.push(["By hand", grouped(tasks * summary.by_hand_minutes / 60, 1), ""]);
  return { title: `A month of ${(tasks ?? 0).toLocaleString("en")} tasks`, header: ["Configuration", "Your hours", "Cost"], rows, notes: [] };
}

function routingTable(summary) {
  const { fast, full, ways } = summary.routing;
  return {
    title: `Which tasks can go to ${labelOf(configNamed(summary, fast))} in place of ${labelOf(configNamed(summary, full))}`,
    header: ["Label", "Tasks", "First solves", "Second solves", "Extra minutes", "95% interval", "Safe"],
    rows: ways.flatMap((way) => way.labels).map(({ label, tasks, fast_solved_rate, full_solved_rate, extra_minutes: extra, safe }) => [
      label, tasks, percent(fast_solved_rate), percent(full_solved_rate), signed(extra.value, 1), span(extra.low, extra.high, 1, signed), safe,
    ]),
    words: [0, 6],
    notes: ways.map(({ by, against, saving_minutes: saving }) =>
      `Routing by ${by} would save ${fixed(saving.value, 2)} minutes a task over ${against} alone (${span(saving.low, saving.high, 2)}, cross-validated).`),
  };
}

const LONG_TABLE = 10;

function showTables(summary) {
  const tables = summary.tasks ? [comparisonsTable, breakEvensTable, sensitivityTable, monthlyTable].map((make) => make(summary)) : [];
  const section = (table, at) => {
    const length = table.rows.length || table.notes.length, id = `long-table-${at}`;
    if (length <= LONG_TABLE) return length > 0 && [el("h3", {}, table.title), tableOf(table)];
    return [el("h3", {}, table.title), el("details.on-paper", { id, open: byId(id)?.open ?? false }, el("summary", {}, `Show all ${length}`), tableOf(table))];
  };
  showSection("differences", tables.some((table) => table.rows.length || table.notes.length) && tables.map(section));
}

function showFormula({ user }) {
  for (const slot of document.querySelectorAll("[data-user]")) fill(slot, user[slot.dataset.user] ?? "not set");
  byId("retries-counted").hidden = !user.count_retries;
}
