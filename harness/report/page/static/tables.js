// The differences between pairs and the formula, which follow the controls.

function pairLabel(summary, pair) {
  const first = configNamed(summary, pair.config);
  const second = configNamed(summary, pair.against);
  return `${first.simulated && second.simulated ? first.name : labelOf(first)} - ${labelOf(second)}`;
}

/** The same comparison, with `name` as the one that the other is set against. */
function setAgainst(pair, name) {
  if (pair.against === name) return pair;
  const negated = ({ value, low = null, high = null }) => ({ value: -value, low: high && -high, high: low && -low });
  const { low, high } = negated(pair);
  return {
    ...pair,
    config: pair.against,
    against: name,
    delta_minutes: -pair.delta_minutes,
    low,
    high,
    waiting: negated(pair.waiting),
    mistakes: negated(pair.mistakes),
    money_minutes: -pair.money_minutes,
    unpooled: pair.unpooled && negated(pair.unpooled),
    verdict: { better: "worse", worse: "better" }[pair.verdict] ?? pair.verdict,
  };
}

function whyUnclear(summary, pairs) {
  if (!pairs.some(({ verdict, low, high }) => verdict === "unclear" && (low > 0 || high < 0))) return [];
  const { length } = summary.comparisons;
  const needs = [
    length > 1 && `allows for chance among all ${grouped(length)} pairs`,
    summary.configs.some((config) => config.errors) && "must also hold with errors counted as failures",
    "is stricter for a pair that same_model_as joins",
    `needs at least ${inputs.min_tasks} tasks`,
  ];
  return [
    `A verdict can be unclear beside an interval that excludes 0. The interval is for that pair alone, but the verdict ${listed(needs.filter(Boolean))}.`,
  ];
}

function comparisonsTable(summary, pairs, title, firstColumn, label) {
  const withMoney = countsMoney(summary) || pairs.some((pair) => pair.money_minutes);
  const tasksDiffer = pairs.some((pair) => pair.tasks !== summary.tasks);
  const isUntimed = ({ config, against, waiting }) =>
    !waiting.value && [config, against].some((name) => configNamed(summary, name).wait_minutes === null);
  const rows = pairs.map((pair) => [
    label(pair),
    tasksDiffer ? String(pair.tasks) : "",
    signed(pair.delta_minutes, 2),
    span(pair.low, pair.high, 2, signed),
    isUntimed(pair) ? UNKNOWN : signed(pair.waiting.value, 2),
    signed(pair.mistakes.value, 2),
    withMoney ? signed(pair.money_minutes, 2).replace("-0.00", "+0.00") : "",
    pair.verdict + (pair.pooled ? "*" : ""),
    pair.dearer ? `$${figure(pair.worth_it_above_usd_per_hour)} an hour${plausibleRates(pair.worth_it_interval)}` : "",
  ]);
  const notes = pairs
    .filter((pair) => pair.unpooled)
    .map(
      ({ config, against, unpooled }) =>
        `* If quality is equal. Without that assumption, ${config} - ${against} is ${signed(unpooled.value, 2)} (${span(unpooled.low, unpooled.high, 2, signed)}).`,
    );
  if (pairs.some((pair) => pair.dearer)) {
    notes.push(
      `Where the quicker of a pair costs more, its price pays if your hour is worth more than the last column.${summary.basis === "whatif" ? "" : " That is at the means, however unclear the verdict."}`,
    );
  }
  const header = [
    firstColumn,
    "Tasks",
    "Minutes",
    "95% interval",
    "Waiting",
    "Mistakes",
    "Money",
    "Verdict",
    "Price pays above",
  ];
  return { title, header, rows, notes, words: [0, 7, 8] };
}

/** Python's verdict sentence gives way to this once a control moves. */
function verdictLine({ winner, leaders, comparisons }) {
  const isAssumed = comparisons.some((pair) => pair.pooled && involves(pair, winner));
  if (winner) return `${winner} beats every other configuration${isAssumed ? ", if quality is equal" : ""}.`;
  return leaders.length > 1
    ? `None of ${named(leaders)} is shown to beat all the others.`
    : "There is no clear winner.";
}

function showDifferences(summary) {
  const { comparisons, configs } = summary;
  const chosen = summary.recommendation?.config;
  const against = configs
    .filter(({ name }) => name !== chosen)
    .flatMap(({ name }) => between(comparisons, name, chosen) ?? [])
    .map((pair) => setAgainst(pair, chosen));
  const fold = (id, title, lead, pairs, ...table) =>
    el(
      "details.on-paper",
      { id },
      el("summary", {}, title),
      el("p.lead", {}, [lead, ...whyUnclear(summary, pairs)].join(" ")),
      tableOf(comparisonsTable(summary, pairs, ...table)),
    );
  const own = (pair) => labelOf(configNamed(summary, pair.config));
  const whole = (pair) => pairLabel(summary, pair);
  showSection(
    "differences",
    comparisons.length > 0 && [
      el("p.if-changed", {}, verdictLine(summary)),
      against.length > 0 &&
        fold(
          "against",
          `Each against ${chosen}`,
          "Extra minutes for one task; above zero favours the recommended one.",
          against,
          "Against the recommended",
          "Configuration",
          own,
        ),
      comparisons.length > against.length &&
        fold(
          "all-pairs",
          `All ${count(comparisons.length, "pair")}`,
          "Differences for one task; below zero favours the first.",
          comparisons,
          "All pairs",
          "Pair",
          whole,
        ),
    ],
  );
}

function showFormula({ user }) {
  for (const slot of document.querySelectorAll("[data-user]")) fill(slot, user[slot.dataset.user] ?? "not set");
  byId("retries-counted").hidden = !user.count_retries;
}
