"""Which checks a gate makes of a run, and whether they pass. Outcomes are never pooled here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import cast

import numpy as np
import pandas as pd
from pydantic import BaseModel

from harness.analysis.episode_table import EpisodeTable
from harness.analysis.gate.baseline import about_baseline, baseline_checks, changed_tasks
from harness.analysis.gate.significance import Check, Gap, Sample, Status, check_of, decide, gap_in
from harness.analysis.sampling import Sampling
from harness.analysis.served_tier import tier_asked, with_tier_counts
from harness.analysis.summary import Summary
from harness.analysis.user_time import Grid, TaskMinutes, TaskOutcomes
from harness.config import Gate, Metric, User
from harness.config.gate import BASELINE_METRICS
from harness.errors import UsageError
from harness.formatting import count
from harness.records import FORMAT

_RATIOS: dict[Metric, tuple[str, str]] = {
    "valid_call_rate": ("valid_calls", "calls"),
    "tokens_per_second": ("streamed_tokens", "stream_seconds"),
    "tier_served": ("turns_at_tier", "turns_with_tier"),
    "availability": ("turns", "requests"),
}


class GateResult(BaseModel):
    """The contents of gate.json."""

    format: int = FORMAT
    status: Status
    simulated: bool
    checks: list[Check]
    notes: list[str]
    gate: Gate


@dataclass(frozen=True)
class _Question:
    config: str
    rule: str
    metric: Metric
    sample: Sample | None
    threshold: float | None = None


def check_gate(
    run: EpisodeTable, summary: Summary, baseline: EpisodeTable | None, gate: Gate, now: datetime
) -> GateResult:
    run = run.taken_over(summary.user.max_follow_ups)
    names = gate.only or list(dict.fromkeys([*run.names, *(baseline.names if baseline else ())]))
    involved = [*names, *gate.not_worse_than, *gate.not_worse_than.values()]
    checks = [_completeness("the run is complete", run, involved)]
    if baseline:
        baseline = baseline.taken_over(run.most_follow_ups)
        checks.append(_completeness("the baseline is complete", baseline, names))
        checks.extend(baseline_checks(baseline.as_recorded, run.as_recorded, names))
    is_stale = False
    if gate.max_age_hours:
        checks.append(_freshness(run, gate.max_age_hours, now))
        is_stale = checks[-1].status != "pass"

    measured: list[tuple[_Question, Gap]] = []
    for one in _questions(run, baseline, gate, summary.user, names):
        if gap := one.sample and gap_in(one.sample, one.metric, one.threshold, gate.speed_tolerance):
            measured.append((one, gap))
        else:
            reason = "That figure is not known." if one.sample else "There is no finished task to check it on."
            checks.append(
                Check(config=one.config, rule=one.rule, metric=one.metric, status="inconclusive", reason=reason)
            )
    for (one, gap), decision in zip(measured, decide([gap for _, gap in measured], gate), strict=True):
        checks.append(check_of(one.config, one.rule, gap, *decision))

    if len(checks) == 1:  # completeness alone
        raise UsageError(
            "The gate has nothing to check. Give --baseline DIR or a threshold, such as --min-solved-rate 0.8, or "
            "name a --config that has a [gate] table."
        )
    found = {check.status for check in checks}
    # An old run that fails says nothing of the endpoint today.
    status: Status = "fail" if "fail" in found and not is_stale else "pass" if found == {"pass"} else "inconclusive"
    notes = list(about_baseline(run, baseline, names)) if baseline else []
    is_pooled = any(one.same_model_as for one in run.config.configs.values())
    if is_pooled and any(check.metric == "user_minutes" for check in checks):
        notes.append("Each configuration has its own mistakes here. The run's ranking pools them, by `same_model_as`.")
    return GateResult(
        status=status,
        simulated=summary.simulated or bool(baseline and baseline.rows.simulated.any()),
        checks=checks,
        notes=notes,
        gate=gate,
    )


def _completeness(rule: str, episodes: EpisodeTable, names: Sequence[str]) -> Check:
    gaps = [f"shard {number} of {episodes.info.shard_count} is missing" for number in episodes.info.missing_shards]
    for name in dict.fromkeys(names):
        outcomes = episodes.rows.outcome[episodes.rows.config == name]
        if outcomes.empty:
            gaps.append(f"{name} has no episodes")
            continue
        if errors := int((outcomes == "error").sum()):
            gaps.append(f"{name} has {count(errors, 'episode')} that ended in an error")
        if (not_run := episodes.planned.get(name, 0) - len(outcomes)) > 0:
            gaps.append(f"{name} has {count(not_run, 'episode')} not run")
    reason = f"Missing data is no regression, and no pass: {'; '.join(gaps[:10])}." if gaps else ""
    return Check(rule=rule, status="inconclusive" if gaps else "pass", reason=reason)


def _freshness(run: EpisodeTable, most: float, now: datetime) -> Check:
    """From its start, or one new episode would make an old run fresh."""
    hours = (now - min(filter(None, (run.info.started_at, run.measured_at)))).total_seconds() / 3600
    reason = f"It began {hours:,.1f} hours ago. Run again, into a new --out." if hours > most else ""
    rule = f"the run is at most {most:g} hours old"
    return Check(rule=rule, status="inconclusive" if reason else "pass", reason=reason, value=hours, limit=most)


def _questions(
    run: EpisodeTable, baseline: EpisodeTable | None, gate: Gate, user: User, names: list[str]
) -> Iterator[_Question]:
    tonight = _with_parts(run)
    for name in names:
        rows = tonight[tonight.config == name]
        finished = _sample(user, _finished(rows), sampling=run.sampling)
        for key, threshold in gate.thresholds_for(name).items():
            bound, _, metric = key.partition("_")
            if metric != "tier_served" or tier_asked(run, name) != "auto":
                rule = f"{metric} at {'most' if bound == 'max' else 'least'} {threshold:g}"
                sample = _sample(user, rows) if metric == "availability" else finished
                yield _Question(name, rule, cast(Metric, metric), sample, threshold)
    if baseline:
        # Follow-ups that only one of the two could have are no change in the endpoint.
        tonight_alike, earlier = _with_parts(run.taken_over(baseline.most_follow_ups)), _with_parts(baseline)
        earlier = earlier[~earlier.task.isin(changed_tasks(run, baseline))]
        for name in names:
            metrics = [one for one in gate.against_baseline if one != "tier_served" or tier_asked(run, name) != "auto"]
            rows, before = tonight_alike[tonight_alike.config == name], earlier[earlier.config == name]
            yield from _against_baseline(name, rows, before, metrics, user, gate.against_baseline == BASELINE_METRICS)
    for name, other in gate.not_worse_than.items():
        sides = (_finished(tonight[tonight.config == one]) for one in (name, other))
        both = _sample(user, *sides, sampling=run.sampling)
        yield _Question(name, f"user_minutes no worse than {other}", "user_minutes", both)


def _against_baseline(
    name: str, rows: pd.DataFrame, before: pd.DataFrame, metrics: list[Metric], user: User, by_default: bool
) -> Iterator[_Question]:
    # A corrected estimate of a task's size is no change in the endpoint.
    before = before.assign(hand_minutes=before.task.map(rows.groupby("task").hand_minutes.mean()))
    finished = _sample(user, _finished(rows), _finished(before), is_baseline=True)
    # Failed requests count in an episode that they ended, too. But an endpoint that never answered is missing data.
    answered = _sample(user, rows[rows.turns > 0], before[before.turns > 0], is_baseline=True)
    for metric in metrics:
        sample = answered if metric == "availability" else finished
        if not by_default or _is_measured(sample, metric):
            yield _Question(name, f"{metric} no worse than the baseline", metric, sample)


def _is_measured(sample: Sample | None, metric: Metric) -> bool:
    """A check that nobody asked for is left out where the baseline lacks its figure, as an import may."""
    if metric == "user_minutes":
        return True
    if sample is None:
        return False
    is_known_now, was_known = (np.isfinite(column).all() for column in sample.values(metric).T)
    # Replies that arrive in one burst have no speed, and the wait still covers them.
    return bool(was_known and (is_known_now or metric != "tokens_per_second"))


def _sample(
    user: User, *sides: pd.DataFrame, is_baseline: bool = False, sampling: Sampling | None = None
) -> Sample | None:
    """Two nights are compared on the tasks that they share, each counting once, so that takes no `sampling`."""
    table = pd.concat([rows.assign(config=str(column)) for column, rows in enumerate(sides)])
    if any(rows.empty for rows in sides) or not (outcomes := TaskOutcomes.of(table, sampling)):
        return None
    cells = table.assign(task=sampling.units(table) if sampling else table.task).groupby(["task", "config"])
    parts = cells[[name for pair in _RATIOS.values() for name in pair]].sum()
    parts = parts.assign(mean_turns=cells.waited_turns.mean())

    def grid(name: str) -> Grid:
        return parts[name].unstack().loc[outcomes.tasks].to_numpy(float)

    ratios = {metric: (grid(part), grid(whole)) for metric, (part, whole) in _RATIOS.items()}
    return Sample(TaskMinutes(outcomes, user), ratios, grid("mean_turns"), is_baseline)


def _with_parts(episodes: EpisodeTable) -> pd.DataFrame:
    rows = with_tier_counts(episodes)
    return rows.assign(valid_calls=rows.calls - rows.invalid_calls, requests=rows.turns + rows.failed_attempts)


def _finished(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows.outcome != "error"]
