// The recommendation's sentences, as analysis/ranking/advice.py words them. A test holds the two alike.
// The turning points and the price of being surer are Python's alone, so they are left out once a control moves.

const FASTER = 0.9;
const MAX_NAMED = 4;

const named = (names) => (names.length > MAX_NAMED ? `${names.length} configurations` : listed(names));
const roughly = (value) => significant(value, 2);

function spoken(minutes, roundUp = false) {
  if (minutes < 1 / 60 && !roundUp) return "under a second";
  const [size, unit] = minutes >= 120 ? [60, "hour"] : minutes >= 1 ? [1, "minute"] : [1 / 60, "second"];
  const steps = minutes / size < 10 && unit !== "second" ? 10 : 1;
  const exact = Number(fixed((minutes / size) * steps, 6));
  const amount = (roundUp ? Math.ceil(exact) : Number(fixed(exact, 0))) / steps;
  return `${amount.toLocaleString("en-US")} ${unit}${amount === 1 ? "" : "s"}`;
}

function price(usd) {
  if (usd >= 10) return `$${grouped(usd)}`;
  return usd >= 0.01 ? `$${fixed(usd, 2)}` : dollars(usd);
}

function adviceFor(summary, found) {
  const chosen = configNamed(summary, found.config);
  return [
    { topic: "choice", text: labelledSentence(summary, choiceText(summary, found, chosen)) },
    { topic: "risk", text: riskText(summary, found) },
    { topic: "gaps", text: gapsText(summary, chosen) },
    { topic: "alternative", text: alternativesText(summary, chosen) },
  ].filter(({ text }) => text);
}

function labelledSentence({ simulated, basis }, sentence) {
  const label = [simulated && "simulated", { projection: "projection", whatif: "what if" }[basis]].filter(Boolean);
  return label.length ? `${capitalised(label.join(" "))}: ${sentence[0].toLowerCase()}${sentence.slice(1)}` : sentence;
}

function choiceText({ by_hand_minutes: byHand, unsized_tasks: unsized, tasks }, found, chosen) {
  const cost = chosen.cost_usd === null ? "" : ` and costs ${price(chosen.cost_usd)}`;
  const takes = `a task takes ${spoken(chosen.user_minutes)} of your time${cost}`;
  const time = (unsized === tasks ? "an assumed " : "") + spoken(byHand);
  const why = chosen.rank === 1 ? "" : " It is the cheapest of those that tie for first place.";
  if (!found.by_hand_is_quicker) return `Use ${chosen.name}. With it ${takes}, against ${time} by hand.${why}`;
  let verdict = chosen.low !== null && chosen.low < byHand ? "looks quicker" : "is quicker";
  if (chosen.user_minutes <= byHand) verdict = "is the better bargain at your hourly rate";
  return `Working by hand ${verdict}, at ${time} a task. If you use a model, use ${chosen.name}: ${takes}.${why}`;
}

function riskText(summary, found) {
  if (summary.basis === "whatif") return "This follows from the numbers given, and is only as sure as they are.";
  if (!summary.configs.some((one) => (one.rank || one.dropped_after) && one.name !== found.config))
    return "There is no other configuration to compare it with.";
  if (found.regret_minutes === null) return "This is not settled: one task cannot show how far luck played a part.";
  const twins = summary.comparisons
    .filter((pair) => pair.pooled && involves(pair, found.config))
    .map((pair) => otherSide(pair, found.config));
  const pooled = twins.length
    ? ` It is declared the same model as ${named(twins)}, so their mistakes are averaged.`
    : "";
  const choice = found.by_hand_is_quicker ? "The choice of model" : "The choice";
  if (found.settled && !found.regret_minutes)
    return `${choice} is settled: it is the best of these configurations (95% sure).${pooled}`;
  if (!found.settled && found.regret_minutes <= found.margin_minutes)
    return `${choice} is not settled: ${count(summary.tasks, "task")} are too few to say, as it takes ${inputs.min_tasks}.`;
  const worst = `at worst, over many tasks like these, another configuration is better by ${spoken(found.regret_minutes, true)} a task (a 95% bound)`;
  const tie = `A gap under ${spoken(found.margin_minutes)} counts as a tie`;
  return `${choice} is ${found.settled ? "settled" : "not settled"}: ${worst}. ${tie}.${pooled}`;
}

function gapsText({ configs, comparisons }, chosen) {
  const missing = sum(configs.map((config) => config.errors + config.not_run));
  const unranked = configs.filter((one) => !(one.rank || one.dropped_after)).map(({ name }) => name);
  const stronger = unranked.filter((name) => loserOf(between(comparisons, name, chosen.name) ?? {}) === chosen.name);
  const sentences = [
    missing && `The results are incomplete: ${count(missing, "episode")} ended in an error or did not run.`,
    unranked.length && `This leaves out ${named(unranked)}, with too few results to rank.`,
    stronger.length && `On the tasks that they share, ${chosen.name} loses to ${named(stronger)}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

function alternativesText(summary, chosen) {
  const others = summary.configs.filter((config) => config.rank && config !== chosen);
  const saved = (other) => chosen.user_minutes - other.user_minutes;
  const extraUsd = (other) =>
    other.cost_usd === null || chosen.cost_usd === null ? 0 : other.cost_usd - chosen.cost_usd;
  const hourlyRate = (other) => (60 * extraUsd(other)) / saved(other);
  const would = (other) =>
    summary.basis === "whatif" || loserOf(between(summary.comparisons, chosen.name, other.name) ?? {})
      ? "would"
      : "seems to";

  const quickest = least(
    others.filter((other) => saved(other) > TINY),
    (other) => -saved(other),
  );
  const sooner = others.filter((other) => (other.wait_minutes ?? 0) < FASTER * (chosen.wait_minutes ?? 0));
  const fastest = quickest ? null : least(sooner, (other) => other.wait_minutes);
  const cheaper = others.filter((other) => extraUsd(other) < 0 && saved(other) < -TINY);
  const cheap = least(cheaper, (other) => -hourlyRate(other));
  const times = quickest && chosen.cost_usd ? quickest.cost_usd / chosen.cost_usd : 0;
  const multiple = times >= 1.5 ? ` (${roughly(times).toLocaleString("en-US")} times the price)` : "";
  const slower = cheap && cheap !== fastest ? ` and ${would(cheap)} take ${spoken(-saved(cheap))} more` : "";
  const sentences = [
    quickest &&
      `${quickest.name} ${would(quickest)} save you ${spoken(saved(quickest))} a task for ${price(extraUsd(quickest))} more${multiple}, which pays only if your hour is worth over ${price(hourlyRate(quickest))}.`,
    fastest &&
      `${fastest.name} cuts the wait by ${spoken(chosen.wait_minutes - fastest.wait_minutes)} a task, but with its mistakes counted it ${would(fastest)} take ${spoken(-saved(fastest))} more of your time.`,
    cheap &&
      `${cheap.name} costs ${price(-extraUsd(cheap))} less${slower}, which pays only if your hour is worth under ${price(hourlyRate(cheap))}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
