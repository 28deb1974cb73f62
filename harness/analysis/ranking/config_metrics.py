"""The metrics of one configuration."""

import math
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from harness.analysis.episode_table import WAIT_PARTS, EpisodeTable
from harness.analysis.sampling import task_weights
from harness.analysis.statistics import percentiles
from harness.analysis.summary import ConfigSummary, Interval, Minutes
from harness.analysis.timing_error import MIN_STREAM_SECONDS
from harness.analysis.user_time import Grid, TaskMinutes, TaskOutcomes
from harness.config import User

MAX_K = 10


def config_metrics(
    name: str, rows: pd.DataFrame, episodes: EpisodeTable, minutes: TaskMinutes | None, user: User, is_incomplete: bool
) -> ConfigSummary:
    errors, scored = rows[rows.outcome == "error"], rows[rows.outcome != "error"]
    tasks, weights = scored.task.nunique(), task_weights(scored, episodes.sampling)
    fields: dict[str, Any] = {}
    if minutes and name in minutes.outcomes.configs:
        scored = scored[minutes.outcomes.has_task_of(scored)]
        fields = {**minutes_fields(name, minutes), "pass_hat_k": _pass_hat_k(scored, weights)}
    elif len(scored) and (own := TaskOutcomes.of(scored, episodes.sampling)):
        # It is not ranked, but its own tasks still tell something.
        fields = {
            "solved_rate": own.average(own.solved),
            "wait_minutes": user.wait_scale * own.average(own.known_wait_seconds) / 60 if own.has_waits else None,
            "cost_usd": user.cost_factor * own.average(own.cost_usd) if own.has_costs else None,
        }
    return ConfigSummary(
        name=name,
        simulated=bool(rows.simulated.any()) or episodes.config.is_simulated(name),
        tasks=tasks,
        incomplete=is_incomplete,
        dropped_after=tasks if tasks and name in episodes.dropped_early else None,
        episodes=len(rows),
        errors=len(errors),
        suspect_passes=int(rows.is_suspect.sum()),
        assumed_silent=int(rows.assumed_silent.sum()),
        not_run=max(episodes.planned.get(name, 0) - len(rows), 0),
        last_error=next(iter(errors.error.dropna()[::-1]), None),
        availability=_ratio(rows.turns.sum(), rows.turns.sum() + rows.failed_attempts.sum()),
        spent_usd=episodes.spent_usd.get(name),
        **fields,
        **_wait_parts(scored, weights),
        **_turn_fields(scored[scored.turns > 0]),
    )


def minutes_fields(name: str, minutes: TaskMinutes) -> dict[str, Any]:
    """The fields of a ConfigSummary that come from the user-time model."""
    column, outcomes, monthly_tasks = minutes.column(name), minutes.outcomes, minutes.user.tasks_per_month

    def mean(grid: Grid) -> float:
        return outcomes.average(grid[:, column])

    interval = _not_below_zero(minutes.mean(minutes.total[:, column], outcomes.solved[:, column]).interval)
    fields: dict[str, Any] = {
        "user_minutes": interval.value,
        "low": interval.low,
        "high": interval.high,
        "ranked_minutes": mean(minutes.ranked),
        "minutes": Minutes(
            prompting=minutes.user.prompt_minutes,
            waiting=mean(minutes.waiting),
            reviewing=mean(minutes.reviewing),
            fixing=mean(minutes.fixing),
        ),
        "solved_rate": mean(outcomes.solved),
        "silent_rate": mean(outcomes.silent),
        "admitted_rate": mean(outcomes.admitted),
        "hours_per_month": monthly_tasks * interval.value / 60 if monthly_tasks else None,
        "hours_per_month_interval": interval.times(monthly_tasks / 60) if monthly_tasks else None,
    }
    if outcomes.has_waits:
        fields["wait_minutes"] = mean(minutes.wait)
        fields["retry_minutes"] = mean(outcomes.retry_seconds) / 60
        fields["wait_share_of_hand"] = mean(minutes.wait) / minutes.by_hand
    if not math.isnan(cost := mean(minutes.cost_usd)):
        fields["cost_usd"] = cost
        fields["cost_per_solved_usd"] = _ratio(cost, mean(outcomes.solved))
        if monthly_tasks:
            monthly = _not_below_zero(outcomes.weights.mean(minutes.cost_usd[:, column]).interval).times(monthly_tasks)
            fields["usd_per_month"], fields["usd_per_month_interval"] = monthly.value, monthly
    return fields


def _wait_parts(rows: pd.DataFrame, weights: "pd.Series[float]") -> dict[str, Any]:
    """Each task counts once, as in the wait. A part that any episode lacks is unknown."""
    known = [part for part in WAIT_PARTS if len(rows) and rows[part].notna().all()]
    return {part: _average(rows[part].groupby(rows.task).mean(), weights) for part in known}


def _average(by_task: "pd.Series[float]", weights: "pd.Series[float]") -> float:
    return float(np.average(by_task, weights=weights[by_task.index]))


def _not_below_zero(interval: Interval) -> Interval:
    return interval if interval.low is None else interval.model_copy(update={"low": max(interval.low, 0)})


def _pass_hat_k(rows: pd.DataFrame, weights: "pd.Series[float]") -> dict[int, float]:
    """The chance that k trials of a task all pass, for each k that every task has the trials for."""
    counts = (rows.outcome == "solved").groupby(rows.task).agg(["sum", "size"])
    passes, trials = counts["sum"].to_numpy(), counts["size"].to_numpy()
    chance, found = np.ones(len(counts)), {}
    for k in range(1, min(trials.min(), MAX_K) + 1):
        chance = chance * np.maximum(passes - k + 1, 0) / (trials - k + 1)
        found[k] = _average(pd.Series(chance, counts.index), weights)
    return found


def _turn_fields(rows: pd.DataFrame) -> dict[str, Any]:
    tallies: Counter[tuple[str, str]] = Counter()
    for episode in rows.tallies:
        tallies.update(dict(episode))

    def counts(wanted: str) -> dict[str, int]:
        return {name: count for (kind, name), count in tallies.most_common() if kind == wanted}

    calls, had_fault = int(rows.calls.sum()), rows.faulty_calls > 0
    ttft = percentiles(np.concatenate([[], *rows.ttfts]))
    rated = rows if rows.stream_seconds.sum() >= MIN_STREAM_SECONDS else rows.iloc[:0]
    return {
        "agents": counts("agent"),
        "side_calls": int(rows.side_calls.sum()),
        "calls": calls,
        "judged_call_share": _ratio(calls, calls + rows.unjudged_calls.sum()),
        "valid_call_rate": _ratio(calls - rows.invalid_calls.sum(), calls),
        "recovery_rate": _ratio(rows.recovered_turns.sum(), rows.faulty_turns.sum()),
        "solved_after_fault_rate": _ratio((rows.outcome[had_fault] == "solved").sum(), had_fault.sum()),
        "tokens_per_second": _ratio(rated.streamed_tokens.sum(), rated.stream_seconds.sum()),
        "rated_turn_share": _ratio(rows.rated_turns.sum(), rows.turns.sum()),
        "effective_tokens_per_second": _ratio(rows.output_tokens.sum(), rows.output_seconds.sum()),
        "ttft_percentiles": ttft,
        "ttft_seconds": ttft.p50 if ttft else None,
        "tokens_per_second_percentiles": percentiles(np.concatenate([[], *rated.rates])),
        "faults": counts("fault"),
        "faults_by_tool": {fault: counts(fault) for fault in counts("fault")},
        "flags": counts("flag"),
        "served_tiers": counts("tier"),
        "served_models": counts("model"),
        "deviations": counts("deviation"),
        "turns_by": counts("by"),
    }


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
