"""The recommendation, in plain sentences and a person's units."""

import math
from collections.abc import Callable, Iterator

from harness.analysis.ranking.recommendation import Choice
from harness.analysis.ranking.turning_points import TurningPoint, turning_points
from harness.analysis.ranking.verdict import labelled_sentence, named
from harness.analysis.statistics import MIN_TASKS
from harness.analysis.summary import ConfigSummary, Part, Recommendation, Summary
from harness.formatting import count, price, roughly, spoken

MAX_ASSUMPTIONS = 2
FASTER = 0.9
"""A shorter wait is worth a sentence below this share of the chosen one."""
# What each assumption says, and how to write a value of it.
_ASSUMED: dict[str, tuple[str, Callable[[float], str]]] = {
    "hand_minutes": ("a task takes {} by hand", spoken),
    "hand_scale": ("tasks take {} of their estimated time by hand", "{:.0%}".format),
    "attention": ("you sit idle for {} of each wait", "{:.0%}".format),
    "fix_share": ("fixing a failure takes {} as long as the task by hand", "{:.0%}".format),
    "review_share": ("a review takes {} as long as the task by hand", "{:.0%}".format),
    "escape_minutes": ("an unnoticed failure does {} of further harm", lambda value: f"{roughly(value):g} minutes"),
    "follow_up_minutes": ("a follow-up takes {} to write", lambda value: f"{roughly(value):g} minutes"),
}


def recommend(choice: Choice, summary: Summary) -> Recommendation:
    chosen = summary.config(choice.config)
    more_tasks = choice.more_tasks() if choice.rivals else None
    episodes, usd = _price_of(more_tasks, summary) if more_tasks else (None, None)
    found = Recommendation(
        config=chosen.name,
        regret_minutes=choice.regret if math.isfinite(choice.regret) else None,
        settled=not choice.rivals,
        margin_minutes=choice.margin,
        by_hand_is_quicker=summary.by_hand_minutes < (chosen.ranked_minutes or 0),
        more_episodes=episodes,
        more_usd=usd,
    )
    parts = [
        Part(topic="choice", text=labelled_sentence(summary, _choice(summary, found, chosen))),
        Part(topic="risk", text=_risk(summary, found)),
        Part(topic="gaps", text=" ".join(_gaps(summary, chosen))),
        Part(topic="alternative", text=" ".join(_alternatives(summary, chosen))),
        Part(topic="assumption", text=_assumptions(summary, found, list(turning_points(choice)))),
        Part(topic="surer", text=_surer(summary, found, choice.rivals, more_tasks)),
    ]
    parts = [part for part in parts if part.text]
    return found.model_copy(update={"parts": parts, "text": " ".join(part.text for part in parts)})


def _price_of(more_tasks: dict[str, int], summary: Summary) -> tuple[int, float | None]:
    """In episodes and dollars, with as many trials of a new task as the old ones had."""
    episodes, usd = 0.0, 0.0
    for name, tasks in more_tasks.items():
        config = summary.config(name)
        own = tasks * (config.episodes - config.errors) / (config.tasks or 1)
        episodes += own
        usd += math.nan if config.cost_usd is None else own * config.cost_usd / summary.user.cost_factor
    return math.ceil(episodes), None if math.isnan(usd) else usd


def _choice(summary: Summary, found: Recommendation, chosen: ConfigSummary) -> str:
    cost = "" if chosen.cost_usd is None else f" and costs {price(chosen.cost_usd)}"
    takes = f"a task takes {spoken(chosen.user_minutes or 0)} of your time{cost}"
    by_hand = ("an assumed " if summary.unsized_tasks == summary.tasks else "") + spoken(summary.by_hand_minutes)
    why = "" if chosen.rank == 1 else " It is the cheapest of those that tie for first place."
    if not found.by_hand_is_quicker:
        return f"Use {chosen.name}. With it {takes}, against {by_hand} by hand.{why}"
    if (chosen.user_minutes or 0) <= summary.by_hand_minutes:
        verdict = "is the better bargain at your hourly rate"
    else:
        verdict = "looks quicker" if chosen.low is not None and chosen.low < summary.by_hand_minutes else "is quicker"
    return f"Working by hand {verdict}, at {by_hand} a task. If you use a model, use {chosen.name}: {takes}.{why}"


def _risk(summary: Summary, found: Recommendation) -> str:
    if summary.basis == "whatif":
        return "This follows from the numbers given, and is only as sure as they are."
    if not any(one.rank or one.dropped_after for one in summary.configs if one.name != found.config):
        return "There is no other configuration to compare it with."
    if found.regret_minutes is None:
        return "This is not settled: one task cannot show how far luck played a part."
    twins = [
        pair.against if pair.config == found.config else pair.config
        for pair in summary.comparisons
        if pair.pooled and found.config in (pair.config, pair.against)
    ]
    pooled = f" It is declared the same model as {named(twins)}, so their mistakes are averaged." if twins else ""
    choice = "The choice of model" if found.by_hand_is_quicker else "The choice"
    if found.settled and not found.regret_minutes:
        return f"{choice} is settled: it is the best of these configurations (95% sure).{pooled}"
    if not found.settled and found.regret_minutes <= found.margin_minutes:
        return f"{choice} is not settled: {count(summary.tasks, 'task')} are too few to say, as it takes {MIN_TASKS}."
    return (
        f"{choice} is {'settled' if found.settled else 'not settled'}: at worst, over many tasks like these, "
        f"another configuration is better by {spoken(found.regret_minutes, math.ceil)} a task (a 95% bound). "
        f"A gap under {spoken(found.margin_minutes)} counts as a tie.{pooled}"
    )


def _gaps(summary: Summary, chosen: ConfigSummary) -> Iterator[str]:
    if missing := sum(config.errors + config.not_run for config in summary.configs):
        yield f"The results are incomplete: {count(missing, 'episode')} ended in an error or did not run."
    if unranked := [one.name for one in summary.configs if not (one.rank or one.dropped_after)]:
        yield f"This leaves out {named(unranked)}, with too few results to rank."
    stronger = [
        name
        for name in unranked
        if (pair := summary.comparison(name, chosen.name))
        if pair.verdict == ("better" if pair.config == name else "worse")
    ]
    if stronger:
        yield f"On the tasks that they share, {chosen.name} loses to {named(stronger)}."


def _alternatives(summary: Summary, chosen: ConfigSummary) -> Iterator[str]:
    """The option that takes less of your time or has a shorter wait, and then the cheaper one that comes closest."""
    others = [config for config in summary.configs if config.rank and config is not chosen]

    def saved(other: ConfigSummary) -> float:
        return (chosen.user_minutes or 0) - (other.user_minutes or 0)

    def extra_usd(other: ConfigSummary) -> float:
        return 0 if other.cost_usd is None or chosen.cost_usd is None else other.cost_usd - chosen.cost_usd

    def hourly_rate(other: ConfigSummary) -> float:
        return 60 * extra_usd(other) / saved(other)

    quickest = max((other for other in others if saved(other) > 1e-9), key=saved, default=None)
    sooner = [other for other in others if (other.wait_minutes or 0) < FASTER * (chosen.wait_minutes or 0)]
    fastest = None if quickest else min(sooner, key=lambda other: other.wait_minutes or 0, default=None)
    if quickest:
        yield (
            f"{quickest.name} {_would(summary, chosen, quickest)} save you {spoken(saved(quickest))} a task for "
            f"{price(extra_usd(quickest))} more{_multiple(quickest, chosen)}, which pays only if your hour is worth "
            f"over {price(hourly_rate(quickest))}."
        )
    elif fastest:
        wait = spoken((chosen.wait_minutes or 0) - (fastest.wait_minutes or 0))
        yield (
            f"{fastest.name} cuts the wait by {wait} a task, but with its mistakes counted it "
            f"{_would(summary, chosen, fastest)} take {spoken(-saved(fastest))} more of your time."
        )
    cheaper = [other for other in others if extra_usd(other) < 0 and saved(other) < -1e-9]
    if cheap := max(cheaper, key=hourly_rate, default=None):
        slower = "" if cheap is fastest else f" and {_would(summary, chosen, cheap)} take {spoken(-saved(cheap))} more"
        yield (
            f"{cheap.name} costs {price(-extra_usd(cheap))} less{slower}, which pays only if your hour is worth "
            f"under {price(hourly_rate(cheap))}."
        )


def _would(summary: Summary, one: ConfigSummary, other: ConfigSummary) -> str:
    pair = summary.comparison(one.name, other.name)
    return "would" if summary.basis == "whatif" or (pair and pair.verdict in ("better", "worse")) else "seems to"


def _multiple(dear: ConfigSummary, cheap: ConfigSummary) -> str:
    times = (dear.cost_usd or 0) / cheap.cost_usd if cheap.cost_usd else 0
    return f" ({roughly(times):,g} times the price)" if times >= 1.5 else ""


def _assumptions(summary: Summary, found: Recommendation, points: list[TurningPoint]) -> str:
    sentences: list[str] = []
    for key in list(dict.fromkeys(point.key for point in points))[:MAX_ASSUMPTIONS]:
        claim, write = _ASSUMED[key]
        changes = [
            f"{'above' if point.is_above else 'below'} {write(point.value)}, {_instead(point, found)}"
            for point in points
            if point.key == key
        ]
        opening = "It also assumes" if sentences else "The answer turns on the assumption"
        assumed = claim.format(write(getattr(summary.user, key)))
        sentences.append(f"{opening} that {assumed} (`{key}`): {'; '.join(changes)}.")
    return " ".join(sentences)


def _instead(point: TurningPoint, found: Recommendation) -> str:
    if point.config is None:
        return "work by hand"
    if point.is_against_hand:
        return f"{point.config} beats working by hand"
    return f"{point.config} is the better model" if found.by_hand_is_quicker else f"use {point.config}"


def _surer(summary: Summary, found: Recommendation, rivals: list[str], more_tasks: dict[str, int] | None) -> str:
    if found.settled:
        return ""
    if found.regret_minutes is None:
        return f"To settle it, run at least {MIN_TASKS} tasks."
    if not (more_tasks and found.more_episodes):
        lack = "Set `hourly_rate_usd`, or a" if not summary.user.hourly_rate_usd else "Set a"
        return f"More tasks are unlikely to settle it against {named(rivals)}. {lack} larger `margin_minutes`."
    episodes = count(int(roughly(found.more_episodes)), "episode")
    cost = "" if found.more_usd is None else f" and {price(roughly(found.more_usd))}"
    tasks = count(int(roughly(max(more_tasks.values()))), "more task")
    return f"To settle it against {named(rivals)}, run about {tasks}: {episodes} (tries at a task){cost}."
