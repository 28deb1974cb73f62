"""Whether a figure is clearly worse than a threshold, or than another configuration's on the same tasks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from pydantic import BaseModel

from harness.analysis.gate.waits import p_waits_longer
from harness.analysis.sampling import Weights
from harness.analysis.statistics import MIN_TASKS, Mean, holm
from harness.analysis.summary import Interval
from harness.analysis.user_time import Grid, TaskMinutes
from harness.config import Gate, Metric

Family = Literal["main", "wait", "service"]
FALSE_ALARMS: dict[Family, float] = {"main": 0.033, "wait": 0.015, "service": 0.002}
"""The promised 5%, shared out. Mistakes are the hardest to see, and an endpoint that stops serving well the easiest."""
LOWER_IS_BETTER = ("user_minutes", "wait_seconds", "cost_usd")
RATE_TOLERANCES: dict[Metric, float] = {"availability": 0.05, "tier_served": 0.1}
"""How far a rate may fall below the baseline's. Retries and fallbacks come and go by the night, not by the task."""

Status = Literal["pass", "fail", "inconclusive"]
_WORSE = "It is clearly worse."


@dataclass(frozen=True)
class Sample:
    """The configuration under test in the first column, and what it is compared with, if anything, in the second."""

    minutes: TaskMinutes
    ratios: Mapping[Metric, tuple[Grid, Grid]]
    """For a figure that is one total over another, each task's part of the two."""
    turns: Grid | None = None
    is_baseline: bool = False
    """Whether the second column is the same configuration on an earlier night."""

    def values(self, metric: Metric) -> Grid:
        """One for each task, such that their mean is the figure and their spread is its uncertainty."""
        minutes, outcomes = self.minutes, self.minutes.outcomes
        if metric == "wait_seconds":
            waits, is_known = outcomes.wait_seconds, np.isfinite(outcomes.wait_seconds)
            with np.errstate(invalid="ignore"):
                typical = np.nansum(waits, axis=0) / is_known.sum(axis=0)
            retries = outcomes.retry_seconds if minutes.user.count_retries else 0
            return np.asarray(np.where(is_known, waits, typical) + retries)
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
    p_values: Mapping[str, float]
    """Each way in which it could be clearly worse, under the sentence that says so."""
    family: Family = "main"
    waits_longer: bool = False
    """For minutes, whether the wait alone is clearly longer."""

    @property
    def p_worse(self) -> float:
        return min(self.p_values.values())


def gap_in(sample: Sample, metric: Metric, threshold: float | None, tolerance: float) -> Gap | None:
    """Against the threshold, or else against the second column. None where the figure is unknown."""
    values = sample.values(metric)
    if not np.isfinite(values).all():
        return None
    limits = values[:, 1] if threshold is None else np.full(len(values), threshold)
    worse = (values[:, 0] - limits) * (1 if metric in LOWER_IS_BETTER else -1)
    # A ratio of totals is about the requests that were made, so it is never weighted.
    weights = Weights() if metric in sample.ratios else sample.minutes.outcomes.weights
    value, limit = float(weights.average(values[:, 0])), float(weights.average(limits))

    def gap(mean: Mean, tolerated: float, family: Family = "main") -> Gap:
        p_values = {_WORSE: mean.p_above(tolerated)}
        return Gap(metric, value, limit, mean, tolerated, sample.minutes.failure_minutes, p_values, family)

    if metric == "user_minutes":
        minutes, solved = sample.minutes, sample.minutes.outcomes.solved
        waiting = weights.average(minutes.waiting)
        if threshold is not None:
            whole = gap(minutes.mean(worse, solved[:, 0]), float(waiting[0] * tolerance))
            return _with_best_case(whole, minutes)
        # Only a slowdown that happened is excused.
        excused = float(np.clip(waiting[0] - waiting[1], 0, waiting[1] * tolerance / (1 - tolerance)))
        return _with_parts(gap(minutes.mean(worse, solved[:, 0] - solved[:, 1]), excused), sample, tolerance)
    if metric == "wait_seconds":
        whole = gap(Mean.of(worse), limit * tolerance / (1 - tolerance), "wait")
        return replace(whole, p_values={_WORSE: p_waits_longer(values, sample.turns, tolerance)})
    if metric == "tokens_per_second":
        return gap(Mean.of(worse), limit * tolerance, "service" if threshold is None else "main")
    if metric == "cost_usd":
        return gap(weights.mean(worse), 0)
    # A rate, with the usual floor: room for two misses that the run did not meet.
    one_miss = 1 / sample.ratios[metric][1][:, 0].mean() if metric in sample.ratios else 1
    mean = weights.mean(worse, floor=2 * one_miss**2)
    if threshold is None and metric in RATE_TOLERANCES:
        return gap(mean, RATE_TOLERANCES[metric], "service")
    return gap(mean, 0)


def _with_best_case(gap: Gap, minutes: TaskMinutes) -> Gap:
    """Mistakes only add minutes. So a wait that passes the threshold without them needs no floor for failures."""
    without_mistakes = minutes.user.prompt_minutes + minutes.user.review_share * minutes.by_hand
    excess = minutes.waiting[:, 0] + without_mistakes - gap.limit
    p_value = minutes.outcomes.weights.mean(excess).p_above(gap.tolerated)
    return replace(gap, p_values={**gap.p_values, "The wait makes it too long, even with no mistakes.": p_value})


def _with_parts(gap: Gap, sample: Sample, tolerance: float) -> Gap:
    """Adds a test of the mistakes and one of the wait, so that the noise of one does not hide a change in the other."""
    minutes, outcomes, weights = sample.minutes, sample.minutes.outcomes, sample.minutes.outcomes.weights
    waiting, mistakes = weights.average(minutes.waiting), weights.average(minutes.mistakes)
    p_values = dict(gap.p_values)
    if waiting[0] >= waiting[1] * (1 - tolerance):  # no speed was gained in exchange
        # Between two nights, so small a gain is load. Between two configurations, it may pay for the mistakes.
        costs_more = mistakes[0] > mistakes[1] if sample.is_baseline else gap.worse.value > gap.tolerated
        # Failed attempts are counted, since follow-ups can hide them from the solve rate.
        failed, most = outcomes.follow_ups + (1 - outcomes.solved), outcomes.most_follow_ups + 1
        p_more = weights.mean(failed[:, 0] - failed[:, 1], floor=2 * most**2).p_above(0) if costs_more else 1
        reason = "Clearly more of its attempts fail." if most > 1 else "It solves clearly fewer tasks."
        p_values = {_WORSE: 2 * gap.p_worse, reason: 2 * p_more}
    if waiting[0] <= waiting[1]:
        return replace(gap, p_values=p_values)
    p_wait = p_waits_longer(sample.values("wait_seconds"), None, tolerance)
    # A longer wait may buy fewer mistakes, so the total must be worse too, going by the mistakes that were seen.
    p_total = weights.mean(minutes.total[:, 0] - minutes.total[:, 1]).p_above(0)
    p_values["It waits clearly longer, and the mistakes seen do not make up for that."] = max(p_wait, p_total)
    return replace(gap, p_values=p_values, waits_longer=p_wait <= FALSE_ALARMS["service"])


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
    clear: dict[int, bool] = {}
    for family, alpha in FALSE_ALARMS.items():
        members = [at for at, gap in enumerate(gaps) if gap.family == family]
        clear.update(zip(members, holm([gaps[at].p_worse for at in members], alpha), strict=True))
    return [_status(gap, clear[at], gate.margin_minutes) for at, gap in enumerate(gaps)]


def _status(gap: Gap, is_clear: bool, margin: float | None) -> tuple[Status, str]:
    margin, high, tasks = margin if gap.metric == "user_minutes" else None, gap.worse.interval.high, gap.worse.tasks
    if margin and high is not None and tasks >= MIN_TASKS and high - gap.tolerated <= margin:
        return "pass", ""
    if is_clear:
        return "fail", min(gap.p_values, key=gap.p_values.__getitem__)
    if margin:
        return "inconclusive", f"There is too little evidence to rule out {margin:g} minutes more. Add tasks."
    if gap.waits_longer and gap.worse.value > gap.tolerated:
        return "inconclusive", "It waits clearly longer, and may not make up for that with fewer mistakes. Add tasks."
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
