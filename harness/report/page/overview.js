// The first screen: what to use, how sure that is, and what could change the reading.

function headline(summary) {
  const [first, second] = summary.configs.filter((config) => config.rank);
  if (!first) return "Nothing can be ranked";
  if (!second) return `${first.name} takes ${fixed(first.user_minutes, 1)} of your minutes a task`;
  if (handIsQuickest(summary)) return "On these assumptions, working by hand comes out ahead";
  if (summary.winner) return `Use ${first.name}${restsOnPooling(summary) ? ", if its quality is equal" : ""}`;
  if (leadersAreEquivalent(summary)) return `Either will do: ${listed(summary.leaders)}`;
  return `No clear winner: ${first.name} is ahead, but that could be chance`;
}

function tiles({ summary, hand_range: range }) {
  const ranked = summary.configs.filter((config) => config.rank), [first] = ranked;
  if (!first) return [];
  const tile = (title, value, unit, note) =>
    el("div.tile", {}, el("dt", {}, title), el("dd", {}, el("b", {}, value), ` ${unit}`), el("dd.soft", {}, note));
  const share = (config) => (config.wait_minutes === null || !config.user_minutes ? null : config.minutes.waiting / config.user_minutes);
  const shares = ranked.map(share).sort(ascending), name = shortened(first.name, 22);
  const tasks = summary.basis === "whatif" ? "an assumed task" : count(summary.tasks, "task");
  return [
    tile(`Your time with ${name}`, fixed(first.user_minutes, 1), "min a task", first.low !== null && `95% interval ${span(first.low, first.high)}`),
    first.cost_usd === null
      ? tile("Its cost", UNKNOWN, "", "no price or token count")
      : tile("Its cost", dollars(first.cost_usd), "a task", `it solves ${percent(first.solved_rate)}`),
    tile("Size of these tasks", figure(summary.by_hand_minutes), "min by hand", summary.hand_minutes_vary ? `${tasks} of ${range.map(figure).join(" to ")} min` : tasks),
    share(first) === null
      ? tile("Waiting's share", UNKNOWN, "", "no times were given")
      : tile("Waiting's share", percent(share(first)), "of your time", ranked.length > 1 && `${percent(shares[0])} to ${percent(shares.at(-1))} across all ${ranked.length}`),
  ];
}

function showWarnings(cautions) {
  byId("warnings").hidden = !cautions.length;
  const topics = [...new Set(cautions.map((caution) => caution.topic))];
  fill(byId("warning-topics"), topics.map((topic) => el("span.chip", {}, topic)));
  fill(byId("warning-list"), cautions.map(({ text }) => el("li", {}, withCode(text))));
}

function rankingTable(summary) {
  const money = countsMoney(summary), byHand = summary.by_hand_minutes;
  const longest = Math.max(byHand, ...summary.configs.map((config) => config.high ?? config.user_minutes ?? 0));
  const at = (minutes) => `${100 * minutes / longest}%`;
  const bar = (minutes, low = null, high = null) => el("span.range", { "aria-hidden": "true" },
    low !== null && el("span.whisker", { style: `left: ${at(low)}; width: ${at(high - low)}` }),
    el("span.point", { style: `left: ${at(minutes)}` }));
  const row = (kind, rank, name, minutes, picture, interval, wait, solved, cost, withMoney) => el(`tr.${kind}`, {},
    el("td.soft", {}, rank), el("td.words.name", {}, name), el("td.strong", {}, minutes), el("td.picture", {}, picture),
    el("td", {}, interval), el("td.wide", {}, wait), el("td.wide", {}, solved), el("td", {}, cost), money && el("td", {}, withMoney));
  const rows = summary.configs.map((config) => {
    const name = [config.name, config.simulated && el("span.soft", {}, " (simulated)")];
    if (!config.rank) return row("unranked", "", name, "not ranked");
    return row(
      summary.leaders.includes(config.name) ? "leader" : "follower", config.rank, name, fixed(config.user_minutes, 1),
      bar(config.user_minutes, config.low, config.high), span(config.low, config.high), fixed(config.wait_minutes, 2),
      percent(config.solved_rate), dollars(config.cost_usd), fixed(config.ranked_minutes, 1));
  });
  const quicker = summary.configs.filter((config) => config.rank && config.ranked_minutes < byHand).length;
  rows.splice(quicker, 0, row("by-hand", "", "By hand", fixed(byHand, 1), bar(byHand), "", "", "", "", fixed(byHand, 1)));
  const heading = (name, text) => el(name, { scope: "col" }, text);
  return el(summary.tasks > 1 ? "table" : "table.no-intervals", {},
    el("thead", {}, el("tr", {},
      heading("th", "#"), heading("th.words", "Configuration"), heading("th", "Your minutes"), el("td.picture"),
      heading("th", "95% interval"), heading("th.wide", "Wait, min"), heading("th.wide", "Solved"), heading("th", "Cost"),
      money && heading("th", "With money"))),
    el("tbody", {}, rows));
}

function showOverview(view) {
  const { summary } = view;
  fill(byId("headline"), headline(summary));
  fill(byId("verdict"), summary.verdict);
  fill(byId("tiles"), tiles(view));
  showWarnings([...view.about_run, ...view.about_assumptions]);
  showSection("ranking", summary.tasks > 0 && [
    el("div.scroll", { tabindex: 0, role: "group", "aria-label": "The ranking" }, rankingTable(summary)),
    summary.tasks > 1 && summary.comparisons.length > 0 && el("p.soft", {},
      "Shaded rows lead: the first, and any that it has not been shown to beat. These intervals can overlap while the gap is clear, since the verdict compares task by task."),
  ]);
}
