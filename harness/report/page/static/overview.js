// The first screen: the recommendation and the ranking.

const ROWS_SHOWN = 5;
const LONG_NAME = 28;
const TOPICS = {
  risk: "How sure",
  gaps: "Missing",
  alternative: "Alternatives",
  assumption: "Assumed",
  surer: "To be surer",
};

/** Backticks mark a setting's name. */
const withCode = (text) => text.split(/`([a-z_]+)`/).map((part, at) => (at % 2 ? el("code", {}, part) : part));

/** The choice's first sentence, and the rest. A full stop inside the name ends neither. */
function headlineOf({ config, parts: [{ text }] }) {
  const masked = text.replace(config, () => config.replaceAll(". ", "__"));
  const end = masked.search(/\.( |$)/);
  return [text.slice(0, end), text.slice(end + 2)];
}

function showRecommendation({ recommendation, basis, configs }) {
  const [headline, rest] = headlineOf(recommendation);
  const { settled, parts } = recommendation;
  fill(byId("headline"), headline).classList.toggle("long", headline.length > 50);
  fill(byId("choice"), rest);
  const hasRivals = configs.filter((config) => config.rank || config.dropped_after).length > 1;
  const reason = ({ topic, text }) => {
    const isSettling = topic === "risk" && hasRivals && basis !== "whatif";
    const opening = isSettling ? text.indexOf(":") + 1 : 0;
    return [
      el("dt", { "data-settled": isSettling && String(settled) }, TOPICS[topic] ?? capitalised(topic)),
      el(`dd.${topic}`, {}, el("b", {}, text.slice(0, opening)), withCode(text.slice(opening))),
    ];
  };
  fill(byId("reasons"), parts.slice(1).map(reason));
}

/** The first few in rank, and the recommended one wherever it stands. A ranking that is barely longer is whole. */
function shownFirst({ configs, recommendation }) {
  if (configs.length <= ROWS_SHOWN + 2) return configs;
  return configs.filter((config, at) => at < ROWS_SHOWN || config.name === recommendation?.config);
}

function unrankedReason({ tasks, dropped_after: dropped }) {
  if (dropped) return `dropped after ${count(dropped, "task")}`;
  return tasks ? `incomplete: ${count(tasks, "task")}` : "not ranked";
}

const hasFailures = (config) => Boolean(byId("episodes")) && (config.first_try_rate ?? config.solved_rate) < 1;

function rankingTable(summary) {
  const money = countsMoney(summary);
  const byHand = summary.by_hand_minutes;
  const solved = (config) =>
    hasFailures(config)
      ? el(
          "button.link",
          { type: "button", title: `See the failures of ${config.name}`, click: () => grid.showFailures(config.name) },
          percent(config.solved_rate),
        )
      : percent(config.solved_rate);
  // Where all are simulated, the headline and the page's badge say so.
  const mixed = summary.configs.some((config) => !config.simulated);
  const rows = summary.configs.map((config) => {
    const name = [config.name, mixed && config.simulated && el("span.soft", {}, " (simulated)")];
    if (!config.rank)
      return ["", [name, el("span.soft.reason-unranked", {}, unrankedReason(config))], "", "", "", "", "", ""];
    return [
      config.rank,
      name,
      fixed(config.user_minutes, 1),
      span(config.low, config.high),
      fixed(config.wait_minutes, 2),
      solved(config),
      dollars(config.cost_usd),
      money ? fixed(config.ranked_minutes, 1) : "",
    ];
  });
  const first = shownFirst(summary);
  const rowClasses = summary.configs.map((config) => {
    if (config.name === summary.recommendation?.config) return "recommended";
    return first.includes(config) ? null : "further";
  });
  const quicker = summary.configs.filter((config) => config.rank && config.ranked_minutes < byHand).length;
  rows.splice(quicker, 0, ["", "By hand", fixed(byHand, 1), "", "", "", "", money ? fixed(byHand, 1) : ""]);
  rowClasses.splice(quicker, 0, "by-hand");
  return {
    title: "The ranking",
    rows,
    rowClasses,
    words: [1],
    header: ["#", "Configuration", "Your minutes", "95% interval", "Wait, min", "Solved", "Cost", "With money"],
    columnClasses: ["soft.rank", "name", "strong", "", "wait"],
  };
}

function sizeOfTasks({ summary, hand_range: range }) {
  const { tasks, unsized_tasks: unsized, user } = summary;
  const mean = `${figure(summary.by_hand_minutes)} min by hand`;
  if (summary.basis === "whatif") return `For an assumed task of ${mean}.`;
  const over = `Averages over ${count(tasks, "task")}`;
  if (unsized === tasks) return `${over} of unknown size: ${mean} is assumed.`;
  const sizes = summary.hand_minutes_vary ? `${range.map(figure).join(" to ")} min by hand` : mean;
  const assumed = figure(user.hand_minutes * user.hand_scale);
  return `${over} of ${sizes}${unsized ? `; for ${grouped(unsized)} of them, ${assumed} is assumed` : ""}.`;
}

function shareOfWaiting({ configs }) {
  const timed = configs.filter((config) => config.rank && config.wait_minutes !== null && config.user_minutes);
  const shares = timed.map((config) => config.minutes.waiting / config.user_minutes).sort(ascending);
  if (!shares.length) return "Waiting is not counted, as its times are missing.";
  return `Waiting is ${[...new Set([shares[0], shares.at(-1)].map(percent))].join(" to ")} of your time.`;
}

function showOverview(view) {
  const { summary } = view;
  if (!summary.recommendation) return;
  showRecommendation(summary);
  byId("standing").hidden = false;
  byId("standing").classList.toggle(
    "long-names",
    summary.configs.some(({ name }) => name.length > LONG_NAME),
  );
  showSection("ranking", tableOf(rankingTable(summary)));
  const hint = summary.configs.some(hasFailures) && " Click a percentage to see the failures.";
  fill(byId("scope"), `${sizeOfTasks(view)} ${shareOfWaiting(summary)}`, hint);
  showGlance(summary);
}

byId("whole-ranking").addEventListener("click", ({ target }) => {
  const isWhole = byId("ranking").classList.toggle("whole");
  target.setAttribute("aria-expanded", isWhole);
  fill(target, isWhole ? "Show fewer" : `Show all ${inputs.summary.configs.length}`);
});
