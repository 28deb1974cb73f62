// The first screen: what to use, and how sure that is.

const handIsQuickest = (summary) =>
  summary.configs.every((config) => !config.rank || config.user_minutes >= summary.by_hand_minutes);
const restsOnPooling = (summary) => summary.comparisons.some((pair) => pair.pooled && involves(pair, summary.winner));
const leadersAreEquivalent = ({ leaders: [first, ...others], comparisons }) =>
  others.every((name) => between(comparisons, first, name).verdict === "equivalent");

/** Of the rivals that are cheaper than the first in rank, the one against which its price is hardest to justify. */
function priceOfTheLead(summary) {
  const [first] = summary.leaders;
  const trades = summary.comparisons.filter(
    (pair) => pair.dearer === first && !pair.money_minutes && configNamed(summary, otherSide(pair, first)).rank,
  );
  const pair = least(trades, (trade) => -trade.worth_it_above_usd_per_hour);
  if (!pair || countsMoney(summary)) return null;
  return {
    first,
    other: otherSide(pair, first),
    cost: dollars(Math.abs(pair.delta_cost_usd)),
    rate: figure(pair.worth_it_above_usd_per_hour),
    interval: plausibleRates(pair.worth_it_interval),
  };
}

function headline(summary) {
  const [first, second] = summary.configs.filter((config) => config.rank);
  if (!first) return "Nothing can be ranked";
  if (!second) return `${first.name} takes ${fixed(first.user_minutes, 1)} of your minutes a task`;
  if (handIsQuickest(summary)) return "On these assumptions, working by hand comes out ahead";
  if (summary.winner) {
    const trade = priceOfTheLead(summary);
    const conditions = [
      restsOnPooling(summary) && "its quality is equal",
      trade && `your hour is worth over $${trade.rate}`,
    ].filter(Boolean);
    return `Use ${summary.winner}${conditions.length ? `, if ${listed(conditions)}` : ""}`;
  }
  const [leader, rival] = summary.leaders;
  if (!rival) return `No clear winner: ${leader} loses to an incomplete configuration`;
  if (leadersAreEquivalent(summary)) return `Either will do: ${listed(summary.leaders)}`;
  const pair = between(summary.comparisons, leader, rival);
  if (Math.abs(pair.delta_minutes) <= TINY) return `No clear winner: ${leader} and ${rival} tie`;
  return `No clear winner: ${pair.delta_minutes < 0 ? pair.config : pair.against} is ahead, but that could be chance`;
}

function priceLine(summary) {
  const trade = priceOfTheLead(summary);
  return (
    trade &&
    `Money is not counted: ${trade.first} costs ${trade.cost} a task more than ${trade.other}, which at these means pays above $${trade.rate} an hour${trade.interval}.`
  );
}

function tiles({ summary, hand_range: range }) {
  const ranked = summary.configs.filter((config) => config.rank);
  const first = configNamed(summary, summary.leaders[0]);
  if (!first) return [];
  const tile = (title, value, unit, note) =>
    el("div.tile", {}, el("dt", {}, title), el("dd", {}, el("b", {}, value), ` ${unit}`), el("dd.soft", {}, note));
  const share = (config) =>
    config.wait_minutes === null || !config.user_minutes ? null : config.minutes.waiting / config.user_minutes;
  const shares = ranked.map(share).sort(ascending);
  const tasks = summary.basis === "whatif" ? "an assumed task" : count(summary.tasks, "task");
  return [
    tile(
      `Your time with ${first.name}`,
      fixed(first.user_minutes, 1),
      "min a task",
      first.low !== null && `95% interval ${span(first.low, first.high)}`,
    ),
    first.cost_usd === null
      ? tile("Its cost", UNKNOWN, "", "no price or token count")
      : tile("Its cost", dollars(first.cost_usd), "a task", `it solves ${percent(first.solved_rate)}`),
    tile(
      "Size of these tasks",
      figure(summary.by_hand_minutes),
      "min by hand",
      summary.hand_minutes_vary ? `${tasks} of ${range.map(figure).join(" to ")} min` : tasks,
    ),
    share(first) === null
      ? tile("Waiting's share", UNKNOWN, "", "no times were given")
      : tile(
          "Waiting's share",
          percent(share(first)),
          "of your time",
          ranked.length > 1 && `${percent(shares[0])} to ${percent(shares.at(-1))} across all ${ranked.length}`,
        ),
  ];
}

function rankingTable(summary) {
  const money = countsMoney(summary);
  const byHand = summary.by_hand_minutes;
  const longest = Math.max(byHand, ...summary.configs.map((config) => config.high ?? config.user_minutes ?? 0));
  const at = (minutes) => `${(100 * minutes) / longest}%`;
  const bar = (minutes, low = null, high = null) =>
    el(
      "span.range",
      { "aria-hidden": "true" },
      low !== null && el("span.whisker", { style: `left: ${at(low)}; width: ${at(high - low)}` }),
      el("span.point", { style: `left: ${at(minutes)}` }),
    );
  const rows = summary.configs.map((config) => {
    const name = [config.name, config.simulated && el("span.soft", {}, " (simulated)")];
    const unranked = config.tasks ? `incomplete: ${count(config.tasks, "task")}` : "not ranked";
    if (!config.rank) return ["", name, unranked, "", "", "", "", "", ""];
    return [
      config.rank,
      name,
      fixed(config.user_minutes, 1),
      bar(config.user_minutes, config.low, config.high),
      span(config.low, config.high),
      fixed(config.wait_minutes, 2),
      percent(config.solved_rate),
      dollars(config.cost_usd),
      money ? fixed(config.ranked_minutes, 1) : "",
    ];
  });
  const rowClasses = summary.configs.map((config) => (summary.leaders.includes(config.name) ? "leader" : null));
  const quicker = summary.configs.filter((config) => config.rank && config.ranked_minutes < byHand).length;
  rows.splice(quicker, 0, [
    "",
    "By hand",
    fixed(byHand, 1),
    bar(byHand),
    "",
    "",
    "",
    "",
    money ? fixed(byHand, 1) : "",
  ]);
  rowClasses.splice(quicker, 0, "by-hand");
  return {
    title: "The ranking",
    rows,
    rowClasses,
    words: [1],
    header: ["#", "Configuration", "Your minutes", "", "95% interval", "Wait, min", "Solved", "Cost", "With money"],
    columnClasses: ["soft", "name", "strong", "picture", "", "wide", "wide"],
    notes:
      summary.tasks > 1 && summary.comparisons.length
        ? [
            "Names in bold lead: the first, and any that it has not been shown to beat. The verdict compares task by task, so a gap can be clear while these intervals overlap.",
          ]
        : [],
  };
}

function showOverview(view, isChanged) {
  const { summary } = view;
  fill(byId("headline"), headline(summary));
  // At the run's own assumptions, the verdict already gives a winner's price.
  fill(byId("price"), (isChanged || !summary.winner) && priceLine(summary));
  fill(byId("tiles"), tiles(view));
  showSection("ranking", summary.tasks > 0 && tableOf(rankingTable(summary)));
}
