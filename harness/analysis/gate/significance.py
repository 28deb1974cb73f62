"""Whether a figure is clearly worse than a threshold, or than another configuration's on the same tasks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import BaseModel

from harness.analysis.statistics import MIN_TASKS, Mean, holm
from harness.analysis.summary import Interval
from harness.analysis.user_time import Grid, TaskMinutes
from harness.config import Gate, Metric

FALSE_ALARMS = 0.04
"""For all checks together. It is a point under the promised 5%, as a t test on rare failures is not exact."""
LOWER_IS_BETTER = ("user_minutes", "cost_usd")

Status = Literal["pass", "fail", "inconclusive"]


@dataclass(frozen=True)
class Sample:
    """The configuration under test in the first column, and what it is compared with, if anything, in the second."""

    minutes: TaskMinutes
    ratios: Mapping[Metric, tuple[Grid, Grid]]
    """For a figure that is one total over another, each task's part of the two."""

    def values(self, metric: Metric) -> Grid:
        """One for each task, such that their mean is the figure and their spread is its uncertainty."""
        minutes, outcomes = self.minutes, self.minutes.outcomes
        if metric not in self.ratios:
            total = minutes.total if outcomes.has_waits else minutes.total * np.nan
            return {"user_minutes": total, "solved_rate": outcomes.solved, "cost_usd": outcomes.cost_usd}[metric]
        part, whole = self.ratios[metric]
        with np.errstate(invalid="ignore", divide="ignore"):
            ratio = part.sum(axis=0) / whole.sum(axis=0)
            return np.asarray(ratio + (part - ratio * whole) / whole.mean(axis=0))


@dataclass(frozen=True)
class Gap:
    """By how much a figure is worse than it should be."""

    metric: Metric
    value: float
    limit: float
    worse: Mean
    tolerated: float
    """The part of that which a provider's load could explain."""
    failure_minutes: float
    p_solves_fewer: float | None = None
    """A second test of minutes. Where tasks differ in size, a drop shows more clearly in the count of failures."""

    @property
    def p_worse(self) -> float:
        p_value = self.worse.p_above(self.tolerated)
        if self.p_solves_fewer is None:
            return p_value
        return 2 * min(p_value, self.p_solves_fewer if self.worse.value > self.tolerated else 1)


def gap_in(sample: Sample, metric: Metric, threshold: float | None, tolerance: float) -> Gap | None:
    """Against the threshold, or else against the second column. None where the figure is unknown."""
    values, minutes = sample.values(metric), sample.minutes
    if not np.isfinite(values).all():
        return None
    limit = values[:, 1] if threshold is None else np.full(len(values), threshold)
    worse = (values[:, 0] - limit) * (1 if metric in LOWER_IS_BETTER else -1)
    tolerated, p_solves_fewer = 0.0, None
    if metric == "user_minutes":
        solved, waiting = minutes.outcomes.solved, minutes.waiting.mean(axis=0)
        mean = minutes.mean(worse, solved[:, 0] - (solved[:, 1] if threshold is None else 0))
        if threshold is None:  # only a slowdown that happened is excused
            tolerated = float(np.clip(waiting[0] - waiting[1], 0, waiting[1] * tolerance / (1 - tolerance)))
            if minutes.sizes_vary and waiting[0] >= waiting[1] * (1 - tolerance):  # no speed was gained in exchange
                p_solves_fewer = Mean.of(solved[:, 1] - solved[:, 0], floor=2).p_above(0)
        else:
            tolerated = float(waiting[0] * tolerance)
    elif metric == "tokens_per_second":
        mean, tolerated = Mean.of(worse), float(limit.mean()) * tolerance
    elif metric == "cost_usd":
        mean = Mean.of(worse)
    else:  # a rate, with the usual floor: room for two misses that the run did not meet
        one_miss = 1 / sample.ratios[metric][1][:, 0].mean() if metric in sample.ratios else 1
        mean = Mean.of(worse, floor=2 * one_miss**2)
    figures = float(values[:, 0].mean()), float(limit.mean())
    return Gap(metric, *figures, mean, tolerated, minutes.failure_minutes, p_solves_fewer)


class Check(BaseModel):
    config: str | None = None
    rule: str
    status: Status
    reason: str = ""
    metric: Metric | None = None
    value: float | None = None
    limit: float | None = None
    """The threshold, or the figure that it is compared with."""
    tasks: int | None = None
    worse_by: Interval | None = None
    tolerated: float | None = None
    could_miss: float | None = None
    """For a pass, the most that the figure could be worse by, unseen: the end of its 95% interval."""
    could_miss_failures: float | None = None
    """For minutes, the same as silent failures in 100 tasks."""


def decide(gaps: Sequence[Gap], gate: Gate) -> list[tuple[Status, str]]:
    """Together, so that more checks bring no more false alarms."""
    clear = holm([gap.p_worse for gap in gaps], FALSE_ALARMS)
    return [_status(gap, is_clear, gate.margin_minutes) for gap, is_clear in zip(gaps, clear, strict=True)]


def _status(gap: Gap, is_clear: bool, margin: float | None) -> tuple[Status, str]:
    margin, high, tasks = margin if gap.metric == "user_minutes" else None, gap.worse.interval.high, gap.worse.tasks
    if margin and high is not None and tasks >= MIN_TASKS and high - gap.tolerated <= margin:
        return "pass", ""
    if is_clear:
        by_count = (gap.p_solves_fewer or 1) < gap.worse.p_above(gap.tolerated)
        return "fail", "It takes longer, and solves clearly fewer tasks." if by_count else "It is clearly worse."
    if margin:
        return "inconclusive", f"There is too little evidence to rule out {margin:g} minutes more. Add tasks."
    if tasks < MIN_TASKS and gap.worse.value > gap.tolerated + 1e-9:
        return "inconclusive", f"It looks worse, but fewer than {MIN_TASKS} tasks cannot tell. Add tasks."
    return "pass", ""


def check_of(config: str, rule: str, gap: Gap, status: Status, reason: str) -> Check:
    interval = gap.worse.interval
    check = Check(config=config, rule=rule, status=status, reason=reason, metric=gap.metric, worse_by=interval)
    check.value, check.limit, check.tasks, check.tolerated = gap.value, gap.limit, gap.worse.tasks, gap.tolerated
    if status == "pass" and interval.high is not None:
        check.could_miss = max(interval.high, 0)
        if gap.metric == "user_minutes" and gap.failure_minutes:
            check.could_miss_failures = min(100 * check.could_miss / gap.failure_minutes, 100)
    return check
