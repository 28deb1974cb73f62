// A what-if's question, and its controls for each configuration's speed and failure rate. whatif.py gives the data.

const scenario = readData("scenario");
const SPEEDS = [10, 20, 30, 40, 50, 65, 80, 100, 130, 170, 200, 250, 300, 390, 500, 750, 1000, 1500, 2000, 3000];

CONTROLS.unshift(
  ...scenario.flatMap(({ name }) => [
    { key: `${name}.tokens_per_second`, label: `The speed of ${name}`, unit: "tokens/s", stops: SPEEDS },
    { key: `${name}.failure_rate`, label: `How often ${name} fails`, unit: "0 to 1", stops: steps(0.01, 1) },
  ]),
);

const liveNumbers = (name, user) => ({
  tokens_per_second: user[`${name}.tokens_per_second`],
  failure_rate: user[`${name}.failure_rate`],
});

/** The share solved and the amounts of one configuration, from those at its four corners. */
function expectedOf({ name, corners }, user) {
  const { tokens_per_second: speed, failure_rate: rate } = liveNumbers(name, user);
  const along = ([from, to], share) => from.map((value, at) => value + share * (to[at] - value));
  const edges = corners.map((ends) => along(ends, 1 / speed));
  const [solved, ...amounts] = along(edges, rate);
  return { speed, solved, amounts };
}

/** The inputs that Python would have written for these speeds and failure rates. */
function withLiveNumbers({ model, summary }, user) {
  const expected = new Map(scenario.map((config) => [config.name, expectedOf(config, user)]));
  const money = formulas(user, model.most_follow_ups).columns.findIndex(({ part }) => part === "money");
  const isPriced = (name) => configNamed(summary, name).cost_usd !== null;
  const amounts = ([first, second]) =>
    expected.get(first).amounts.map((amount, at) => amount - (expected.get(second)?.amounts[at] ?? 0));
  const cost = (...names) => (names.every(isPriced) ? amounts(names)[money] * costFactor(summary.user) : null);
  // Money counts only where all that are compared have a price.
  const resampled = (sample, compared) => {
    const mean = amounts(sample.names);
    if (!compared.every(isPriced)) mean[money] = 0;
    return { ...sample, moments: { "": { columns: [...mean.keys()], mean, covariance: [] } } };
  };
  return {
    model: {
      ...model,
      configs: model.configs.map((sample) => resampled(sample, model.order)),
      measured: { ...model.measured, pairs: model.measured.pairs.map((sample) => resampled(sample, sample.names)) },
    },
    summary: {
      ...summary,
      configs: summary.configs.map((config) => {
        const { speed, solved } = expected.get(config.name);
        return { ...config, tokens_per_second: speed, solved_rate: solved, cost_usd: cost(config.name) };
      }),
      comparisons: summary.comparisons.map((pair) => ({ ...pair, delta_cost_usd: cost(pair.config, pair.against) })),
    },
  };
}

function questionOf(configs) {
  const [slow, fast] = configs.toSorted((one, other) => one.tokens_per_second - other.tokens_per_second);
  const isTrade =
    configs.length === 2 && fast.tokens_per_second > slow.tokens_per_second && fast.failure_rate > slow.failure_rate;
  if (!isTrade) return `Which of these takes the least of your time: ${configs.map(({ name }) => name).join(", ")}?`;
  const more = slow.failure_rate ? `${figure(100 * (fast.failure_rate / slow.failure_rate - 1))}% more` : "its";
  return `Is ${figure(fast.tokens_per_second / slow.tokens_per_second)} times the speed worth ${more} mistakes?`;
}

/** All of it, as a file that `whatif` reads. */
function scenarioFile(user, { user_schema: schema }) {
  const table = (title, entries) => [`[${title}]`, ...entries.map(([key, value]) => `${key} = ${value}`)].join("\n");
  const isUsers = (key) => key !== "preset" && !key.includes(".");
  const assumed = Object.entries(user).filter(([key, value]) => isUsers(key) && value !== schema[key].default);
  const configs = scenario.map(({ name, numbers }) =>
    table(`configs.${JSON.stringify(name)}`, Object.entries({ ...numbers, ...liveNumbers(name, user) })),
  );
  return [table("user", assumed), ...configs].join("\n\n");
}

function showWhatIf({ user }, inputs) {
  const configs = scenario.map(({ name }) => ({ name, ...liveNumbers(name, user) }));
  const given = configs.map(
    ({ name, tokens_per_second: speed, failure_rate: rate }) =>
      `${name} runs at ${figure(speed)} tokens/s and fails ${figure(100 * rate)} in 100 tasks`,
  );
  fill(byId("question"), el("b", {}, questionOf(configs)));
  fill(byId("given"), `Assumed, not measured: ${given.join("; ")}.`);
  if (!inputs.model) return;
  fill(byId("config-lines"), scenarioFile(user, inputs));
  fill(byId("command"), "breakeven whatif THAT_FILE");
}
