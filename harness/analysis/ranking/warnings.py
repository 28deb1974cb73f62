"""Warnings: what was seen, why it matters and what helps."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pandas as pd

from harness.analysis.episode_table import EpisodeTable
from harness.analysis.statistics import MIN_TASKS
from harness.analysis.summary import ConfigSummary, Summary
from harness.analysis.timing_error import Lag, lag_warning
from harness.analysis.user_time import TaskMinutes
from harness.config import EndpointConfig, same_tier
from harness.formatting import count, listed
from harness.records import EndReason

MAX_SHARE_AT_LIMITS = 0.05
MAX_CONTENTION_SECONDS = 1
MAX_CONTENTION_SHARE = 0.05
"""Of the wait. A warning needs both to be passed."""
LIMITS = {
    EndReason.TURN_LIMIT: ("the turn limit", "raise `max_turns`"),
    EndReason.TIME_LIMIT: ("a time limit", "raise `max_episode_seconds` or `max_turn_seconds`"),
    EndReason.OUTPUT_LIMIT: ("the output limit", "raise `max_output_tokens`"),
    EndReason.CRASHED: ("a crash of the agent", "read `agent_output` in its transcript"),
    EndReason.CONTEXT_LIMIT: (
        "the context limit",
        "raise the server's context window, or lower `max_tool_output_chars`",
    ),
}


class Notice(NamedTuple):
    topic: str
    """A few words, under which a page groups the warnings of one kind."""
    text: str


def about_run(summary: Summary, episodes: EpisodeTable, minutes: TaskMinutes | None) -> Iterator[Notice]:
    """The warnings that hold whatever the [user] values are."""
    configs = list(map(summary.config, episodes.names))
    if simulated := [config.name for config in configs if config.simulated]:
        yield Notice("Simulated", simulated_warning(simulated))
    if summary.basis == "imported":
        text = "Imported: times are as the source measured them, and a failure with no `outcome` counts as silent."
        yield Notice("Imported", text)
    if episodes.sampling:
        yield Notice("Drawn tasks", _about_drawing(summary, episodes))
    if summary.without:
        yield Notice("Left out", f"Left out with --without: {listed(summary.without)}. The episodes are still stored.")
    if dropped := episodes.info.dropped:
        yield Notice(
            "Left out", f"Left out, as no longer in the config: {listed(dropped)}. The episodes are still stored."
        )
    if redone := episodes.info.redone:
        names = listed(redone) if len(redone) <= 3 else f"{count(len(redone), 'task')}, such as {listed(redone[:3])}"
        yield Notice("Redone", f"Measured again with --redo: {names}. The earlier episodes count only as spending.")
    if len(releases := episodes.info.releases) > 1:
        text = f"Measured partly by each of breakeven {listed(sorted(releases))}, which judge a few rare cases"
        yield Notice("Releases", f"{text} differently. Where the choice is close, measure afresh.")
    if episodes.uncut and (cut := (episodes.uncut.rows.follow_ups > episodes.most_follow_ups).sum()):
        yield Notice(
            "Follow-ups cut",
            f"`max_follow_ups` is {episodes.most_follow_ups}, which cuts {count(cut, 'episode')} short, as if you had "
            "taken over. What the run spent, and how the endpoints did, still count every attempt.",
        )
    if missing := episodes.info.missing_shards:
        text = f"Only part of the suite: of {episodes.info.shard_count} shards, this lacks {listed(map(str, missing))}."
        yield Notice("Partial", f"{text} `breakeven report DIR... --out DIR` merges shards.")
    if minutes and not minutes.outcomes.has_waits:
        text = "Waiting is left out of the minutes, as at least one configuration has no times."
        if any(pair.waiting.value for pair in summary.comparisons):
            text += " A pair that has times still counts them in its verdict. `report --without NAME` ranks the rest."
        yield Notice("Times missing", text)
    elif untimed := episodes.rows.wait_seconds[episodes.rows.outcome != "error"].isna().sum():
        text = f"No time is known for {count(untimed, 'episode')}. The mean of those most like it stands in."
        yield Notice("Times missing", text)
    yield from _about_agents(configs, summary)
    with_turns = episodes.rows[episodes.rows.turns > 0]
    at_limits = episodes.rows[episodes.rows.end_reason.isin(LIMITS) & (episodes.rows.outcome != "error")]
    for config in configs:
        yield from _about_gaps(config)
        if summary.tasks and config.tasks and not (config.rank or config.dropped_after):
            yield Notice(
                "Incomplete",
                f"{config.name}: incomplete, with results for {count(config.tasks, 'task')}: too few of the others' "
                "to be ranked. Its pairs are on the tasks that they share. `report --without NAME` leaves it out.",
            )
        yield from _about_limits(config, at_limits[at_limits.config == config.name], summary.basis == "imported")
        yield from _about_serving(config, episodes.config.configs.get(config.name))
        yield from _about_contention(config, episodes.config.run.concurrency)
        rows = with_turns[with_turns.config == config.name]
        in_flight = min(episodes.config.run.concurrency, len(episodes.rows))
        if lag := lag_warning(config.name, Lag.total(rows.lag), rows.turns.sum(), in_flight):
            yield Notice("This machine lagged", lag)
    if minutes and (left_out := episodes.rows.task.nunique() - summary.tasks):
        text = f"The ranking leaves out {count(left_out, 'task')} that not every configuration has finished."
        text += " Each pair is compared on all the tasks that it shares."
        yield Notice("Partial", text)
    if summary.comparisons and 0 < summary.tasks < MIN_TASKS and len(summary.leaders) > 1:
        text = f"Only {count(summary.tasks, 'task')}: below {MIN_TASKS}, no winner is named. Add tasks, not trials."
        yield Notice("Too few tasks", text)
    if episodes.info.sandbox == "none" and len(simulated) < len(summary.configs):
        text = "The run had no sandbox, so a model's commands could have read the hidden tests or the solutions."
        yield Notice("No sandbox", text)


def _about_drawing(summary: Summary, episodes: EpisodeTable) -> str:
    whole = len(episodes.info.tasks) * episodes.config.run.trials * len(episodes.names)
    ending = "stopped once settled" if summary.stopped else "can stop early"
    return (
        f"This run {ending}, and has {len(episodes.rows):,} of {count(whole, 'episode')}. Its figures are weighted "
        f"back to all {len(episodes.info.tasks):,} tasks, and its intervals allow for the early stop."
    )


def _about_agents(configs: list[ConfigSummary], summary: Summary) -> Iterator[Notice]:
    if summary.user.bad_call_seconds and summary.agents_differ:
        text = (
            "`bad_call_seconds` charges for faulty calls, which one agent's tools invite and show more than another's."
        )
        yield Notice("Different agents", f"{text} Set it to 0 to compare across agents.")
    for config in configs:
        versions = sorted(config.agents)
        if len(versions) > len({version.split()[0] for version in versions}):
            text = f"{config.name}: its agent changed during the run ({listed(versions)}). Pin one, with `agent_path`."
            yield Notice("Mixed agents", text)


def _about_gaps(config: ConfigSummary) -> Iterator[Notice]:
    if config.errors:
        cause = f" The last: {config.last_error}" if config.last_error else ""
        text = f"{config.name}: {count(config.errors, 'episode')} ended in an error, and went unranked.{cause}"
        yield Notice("Errors", text)
    if config.suspect_passes:
        yield Notice(
            "Suspect passes",
            f"{config.name}: {count(config.suspect_passes, 'episode')} passed with a sign of cheating in the diff, "
            "and counted as solved. Read those that have `suspicions` in episodes.jsonl or a note in the report.",
        )
    if config.not_run:
        text = (
            f"{config.name}: partial, with {count(config.not_run, 'episode')} not run. Run again with the same --out."
        )
        yield Notice("Partial", text)
    if config.rank and config.cost_usd is None and config.spent_usd is not None:
        yield Notice(
            "Cost unknown",
            f"{config.name}: its cost is unknown, as part of it had no token count or no price. "
            f"The rest came to ${config.spent_usd:.4g} in all.",
        )


def _about_limits(config: ConfigSummary, stopped: pd.DataFrame, is_imported: bool) -> Iterator[Notice]:
    scored = config.episodes - config.errors
    if len(stopped) <= MAX_SHARE_AT_LIMITS * scored:
        return
    causes = [
        f"{number} at {limit}" if is_imported else f"{number} at {limit} ({fix})"
        for reason, (limit, fix) in LIMITS.items()
        if (number := (stopped.end_reason == reason).sum())
    ]
    yield Notice(
        "Limits",
        f"{config.name}: {len(stopped)} of {count(scored, 'episode')} ended at a limit, so its figures may say more "
        f"of the limit than of the model: {listed(causes)}.",
    )


def _about_contention(config: ConfigSummary, concurrency: int) -> Iterator[Notice]:
    lost, tools = config.contention_seconds or 0, config.tool_seconds or 0
    wait = (config.model_seconds or 0) + tools
    if not tools or lost <= max(MAX_CONTENTION_SECONDS, MAX_CONTENTION_SHARE * wait):
        return
    fewer = "lower `concurrency`, or " if concurrency > 1 else ""
    yield Notice(
        "Busy machine",
        f"{config.name}: its commands waited for a core, which added about {lost:.1f} s to {tools - lost:.1f} s of "
        f"tool time a task, and is {lost / wait:.0%} of its wait. For true waits, {fewer}use a machine that is less "
        "busy, and run again with a new --out.",
    )


def simulated_warning(names: list[str]) -> str:
    return f"Simulated: {listed(names)} ran on the mock, whose speeds and mistakes are only settings."


def about_tiers(name: str, asked: str | None, served: Mapping[str, int]) -> Iterator[str]:
    turns = sum(served.values())
    for tier, number in served.items():
        share = f"{number} of {count(turns, 'turn')}"
        if tier == "unknown" and not same_tier(asked, None):
            yield f"{name}: asked for the {asked} tier, and on {share} the server did not say which it served."
        elif tier != "unknown" and asked != "auto" and not same_tier(tier, asked):
            yield (
                f"{name}: asked for the {asked or 'standard'} tier, but {share} were served as {tier}. "
                "Its times and prices are those of what was served."
            )


def _about_serving(config: ConfigSummary, endpoint: EndpointConfig | None) -> Iterator[Notice]:
    if not endpoint or endpoint.route:  # a route mixes by design, and its parts get warnings of their own
        return
    for text in about_tiers(config.name, endpoint.tier, config.served_tiers):
        yield Notice("Tier not served", text)
    if len(config.served_models) > 1:
        text = f"{config.name}: more than one model or host answered ({listed(config.served_models)}). Pin one."
        yield Notice("Mixed models", text)
    if dropped := config.deviations.get("history_dropped"):
        yield Notice(
            "History cut",
            f"{config.name}: on {count(dropped, 'turn')} the prompt's token count did not grow with the history. The "
            "server may be cutting it to a small context window, a set-up fault that makes the model look worse.",
        )


def about_assumptions(minutes: TaskMinutes) -> Iterator[Notice]:
    """The warnings that other [user] values could raise or lift."""
    user = minutes.user
    if user.hourly_rate_usd and not minutes.has_costs:
        text = "`hourly_rate_usd` is set but a cost is unknown, so the ranking leaves money out. Give every price."
        if len(minutes.outcomes.configs) > 2:
            text += " A pair whose costs are both known still counts them in its verdict."
        yield Notice("Cost unknown", text)
    if user.triage_share + user.fix_share < user.review_share:
        text = "An admitted failure is charged as much as a review, since these [user] values would reward giving up."
        yield Notice("Giving up", text)
    for group in minutes.groups:
        yield Notice(
            "Equal quality assumed",
            f"{listed(group)} are one model by `same_model_as`, so the ranking takes a gap in what they solved for "
            "luck, and waiting decides. A small run cannot test that their quality is equal.",
        )
    for group in minutes.refuted:
        text = f"`same_model_as` was dropped for {listed(group)}: their outcomes differ by more than chance."
        yield Notice("Quality differs", text)
    if (first := minutes.with_values(count_retries=not user.count_retries).first) != minutes.first:
        change = "Leaving retries out of the wait" if user.count_retries else "Counting retries as waiting"
        text = f"{change} would put {first} first, in place of {minutes.first}. Set `count_retries` as it is for you."
        yield Notice("Retries", text)


def about_errors(minutes: TaskMinutes, harsh: TaskMinutes, fragile: list[tuple[str, str]]) -> Iterator[Notice]:
    """`harsh` counts errors as failures, which changes the verdict on the `fragile` pairs."""
    if harsh.first != minutes.first:
        text = f"Counting errors as failures would put {harsh.first} first, in place of {minutes.first}."
        yield Notice("Errors", text)
    for config, against in fragile:
        yield Notice(
            "Errors",
            f"Counting errors as failures would change the verdict on {config} against {against}, so it is unclear "
            "until those episodes are run again.",
        )
