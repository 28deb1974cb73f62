// The first screen: what to use, how sure that is, and what could change the reading.

function headline(summary) {
  const [first, second] = summary.configs.filter((config) => config.rank);
  if (!first) return "Nothing can be ranked";
  if (!second) return `${first.name} takes ${fixed(first.user_minutes, 1)} of your minutes a task`;
  if (handIsQuickest(summary)) return "On these assumptions, working by hand comes out ahead";
  if (summary.winner) {
    const trade = priceOfTheLead(summary);
    const conditions = [restsOnPooling(summary) && "its quality is equal", trade && `your hour is worth over $${trade.rate}`].filter(Boolean);
    return `Use ${first.name}${conditions.length ? `, if ${listed(conditions)}` : ""}`;
  }
  if (leadersAreEquivalent(summary)) return `Either will do: ${listed(summary.leaders)}`;
  return `No clear winner: ${first.name} is ahead, but that could be chance`;
}

/** The verdict says this itself where there is a winner. */
function priceLine(summary) {
  const trade = !summary.winner && priceOfTheLead(summary);
  return trade && `Money is not counted: ${trade.first} costs ${trade.cost} a task more than ${trade.other}, which at these means pays above $${trade.rate} an hour.`;
}

function tiles({ summary, hand_range: range }) {
  const ranked = summary.configs.filter((config) => config.rank), [first] = ranked;
  if (!first) return [];
  const tile = (title, value, unit, note) =>
    el("div.tile", {}, el("dt", {}, title), el("dd", {}, el("b", {}, value), ` ${unit}`), el("dd.soft", {}, note));
  const share = (config) => (config.wait_minutes === null || !config.user_minutes ? null : config.minutes.waiting / config.user_minutes);
  const shares = ranked.map(share).sort(ascending);
  const tasks = summary.basis === "whatif" ? "an assumed task" : count(summary.tasks, "task");
  return [
    tile(`Your time with ${first.name}`, fixed(first.user_minutes, 1), "min a task", first.low !== null && `95% interval ${span(first.low, first.high)}`),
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
  const rows = summary.configs.map((config) => {
    const name = [config.name, config.simulated && el("span.soft", {}, " (simulated)")];
    if (!config.rank) return ["", name, "not ranked", "", "", "", "", "", ""];
    return [
      config.rank, name, fixed(config.user_minutes, 1), bar(config.user_minutes, config.low, config.high), span(config.low, config.high),
      fixed(config.wait_minutes, 2), percent(config.solved_rate), dollars(config.cost_usd), money ? fixed(config.ranked_minutes, 1) : "",
    ];
  });
  const rowClasses = summary.configs.map((config) => (summary.leaders.includes(config.name) ? "leader" : null));
  const quicker = summary.configs.filter((config) => config.rank && config.ranked_minutes < byHand).length;
  rows.splice(quicker, 0, ["", "By hand", fixed(byHand, 1), bar(byHand), "", "", "", "", money ? fixed(byHand, 1) : ""]);
  rowClasses.splice(quicker, 0, "by-hand");
  return {
    title: "The ranking", rows, rowClasses, words: [1],
    header: ["#", "Configuration", "Your minutes", "", "95% interval", "Wait, min", "Solved", "Cost", "With money"],
    columnClasses: ["soft", "name", "strong", "picture", "", "wide", "wide"],
    notes: summary.tasks > 1 && summary.comparisons.length
      ? ["Names in bold lead: the first, and any that it has not been shown to beat. The verdict compares task by task, so a gap can be clear while these intervals overlap."]
      : [],
  };
}

function showOverview(view) {
  const { summary } = view;
  fill(byId("headline"), headline(summary));
  fill(byId("verdict"), summary.verdict);
  fill(byId("price"), priceLine(summary));
  fill(byId("tiles"), tiles(view));
  showWarnings([...view.about_run, ...view.about_assumptions]);
  showSection("ranking", summary.tasks > 0 && tableOf(rankingTable(summary)));
}
