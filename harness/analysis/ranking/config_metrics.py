"""One configuration's figures."""

import math
from collections import Counter

import numpy as np
import pandas as pd

from harness.analysis.episode_table import EpisodeTable
from harness.analysis.statistics import percentiles
from harness.analysis.summary import ConfigSummary, Minutes
from harness.analysis.user_time import Grid, TaskMinutes, TaskOutcomes

MAX_K = 10


def config_metrics(name: str, rows: pd.DataFrame, episodes: EpisodeTable, minutes: TaskMinutes | None) -> ConfigSummary:
    errors, scored = rows[rows.outcome == "error"], rows[rows.outcome != "error"]
    figures = ConfigSummary(
        name=name,
        simulated=bool(rows.simulated.any()) or episodes.config.is_simulated(name),
        episodes=len(rows),
        errors=len(errors),
        not_run=max(episodes.planned.get(name, 0) - len(rows), 0),
        last_error=next(iter(errors.error.dropna()[::-1]), None),
        availability=_ratio(rows.turns.sum(), rows.turns.sum() + rows.failed_attempts.sum()),
        spent_usd=episodes.spent_usd.get(name),
    )
    if minutes and name in minutes.outcomes.configs:
        add_minutes(figures, minutes)
        scored = scored[scored.task.isin(minutes.outcomes.tasks)]
        figures.pass_hat_k = _pass_hat_k(scored)
    elif len(scored) and (own := TaskOutcomes.of(scored)):
        # With no task in common there is no ranking, but its own tasks still tell something.
        figures.solved_rate = float(own.solved.mean())
        figures.wait_minutes = float(own.known_wait_seconds.mean()) / 60 if own.has_waits else None
        figures.cost_usd = None if np.isnan(own.cost_usd).any() else float(own.cost_usd.mean())
    _add_turns(figures, scored[scored.turns > 0])
    return figures


def add_minutes(figures: ConfigSummary, minutes: TaskMinutes) -> None:
    column, outcomes, tasks = minutes.column(figures.name), minutes.outcomes, minutes.user.tasks_per_month

    def mean(grid: Grid) -> float:
        return float(grid[:, column].mean())

    interval = minutes.mean(minutes.total[:, column], outcomes.solved[:, column]).interval
    figures.user_minutes, figures.high, figures.ranked_minutes = interval.value, interval.high, mean(minutes.ranked)
    figures.low = None if interval.low is None else max(interval.low, 0)
    figures.minutes = Minutes(
        prompting=minutes.user.prompt_minutes,
        waiting=mean(minutes.waiting),
        reviewing=mean(minutes.reviewing),
        fixing=mean(minutes.fixing),
    )
    if outcomes.has_waits:
        figures.wait_minutes, figures.retry_minutes = mean(minutes.wait), mean(outcomes.retry_seconds) / 60
        figures.wait_share_of_hand = mean(minutes.wait) / minutes.by_hand
    figures.solved_rate, figures.silent_rate, figures.admitted_rate = map(
        mean, (outcomes.solved, outcomes.silent, outcomes.admitted)
    )
    figures.hours_per_month = tasks and tasks * interval.value / 60
    if not math.isnan(cost := mean(outcomes.cost_usd)):
        figures.cost_usd, figures.cost_per_solved_usd = cost, _ratio(cost, mean(outcomes.solved))
        figures.usd_per_month = tasks and tasks * cost


def _pass_hat_k(rows: pd.DataFrame) -> dict[int, float]:
    """The chance that k trials of a task all pass, for each k that every task has the trials for."""
    counts = (rows.outcome == "solved").groupby(rows.task).agg(["sum", "size"])
    passes, trials = counts["sum"].to_numpy(), counts["size"].to_numpy()
    chance, found = np.ones(len(counts)), {}
    for k in range(1, min(trials.min(), MAX_K) + 1):
        chance = chance * np.maximum(passes - k + 1, 0) / (trials - k + 1)
        found[k] = float(chance.mean())
    return found


def _add_turns(figures: ConfigSummary, rows: pd.DataFrame) -> None:
    figures.calls = int(rows.calls.sum())
    figures.valid_call_rate = _ratio(figures.calls - rows.invalid_calls.sum(), figures.calls)
    figures.recovery_rate = _ratio(rows.recovered_turns.sum(), rows.faulty_turns.sum())
    figures.solved_after_fault_rate = _ratio(
        (rows.outcome[rows.faulty_calls > 0] == "solved").sum(), (rows.faulty_calls > 0).sum()
    )
    figures.tokens_per_second = _ratio(rows.streamed_tokens.sum(), rows.stream_seconds.sum())
    figures.rated_turn_share = _ratio(rows.rated_turns.sum(), rows.turns.sum())
    figures.effective_tokens_per_second = _ratio(rows.output_tokens.sum(), rows.output_seconds.sum())
    figures.ttft_percentiles = percentiles(np.concatenate([[], *rows.ttfts]))
    figures.ttft_seconds = figures.ttft_percentiles.p50 if figures.ttft_percentiles else None
    figures.tokens_per_second_percentiles = percentiles(np.concatenate([[], *rows.rates]))
    tallies: Counter[tuple[str, str]] = Counter()
    for episode in rows.tallies:
        tallies.update(dict(episode))
    figures.faults, figures.flags, figures.served_tiers, figures.served_models, figures.deviations, figures.turns_by = (
        {name: count for (kind, name), count in tallies.most_common() if kind == wanted}
        for wanted in ("fault", "flag", "tier", "model", "deviation", "by")
    )
    figures.faults_by_tool = {
        fault: {tool: count for (kind, tool), count in tallies.most_common() if kind == fault}
        for fault in figures.faults
    }


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
