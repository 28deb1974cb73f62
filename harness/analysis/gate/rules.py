"""Which checks a gate makes of a run, and whether they pass. Outcomes are never pooled here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import cast

import pandas as pd
from pydantic import BaseModel

from harness.analysis.episode_table import EpisodeTable
from harness.analysis.gate.significance import Check, Gap, Sample, Status, check_of, decide, gap_in
from harness.analysis.summary import Summary
from harness.analysis.user_time import Grid, TaskMinutes, TaskOutcomes
from harness.config import Gate, Metric, same_tier
from harness.config.diff import changed_limits, changed_settings
from harness.errors import UsageError
from harness.formatting import count, listed
from harness.records import FORMAT

_RATIOS: dict[Metric, tuple[str, str]] = {
    "valid_call_rate": ("valid_calls", "calls"),
    "tokens_per_second": ("streamed_tokens", "stream_seconds"),
    "tier_served": ("turns_at_tier", "turns_with_tier"),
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
    names = gate.only or list(dict.fromkeys([*run.names, *(baseline.names if baseline else ())]))
    involved = [*names, *gate.not_worse_than, *gate.not_worse_than.values()]
    checks = [_completeness("the run is complete", run, involved)]
    if baseline:
        checks.append(_completeness("the baseline is complete", baseline, names))
    is_stale = False
    if gate.max_age_hours:
        checks.append(_freshness(run, gate.max_age_hours, now))
        is_stale = checks[-1].status != "pass"

    measured: list[tuple[_Question, Gap]] = []
    for one in _questions(run, baseline, gate, summary, names):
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
    return GateResult(
        status=status,
        simulated=summary.simulated or bool(baseline and baseline.rows.simulated.any()),
        checks=checks,
        notes=list(_about_baseline(run, baseline, names)) if baseline else [],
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
    run: EpisodeTable, baseline: EpisodeTable | None, gate: Gate, summary: Summary, names: list[str]
) -> Iterator[_Question]:
    def sample(*sides: pd.DataFrame) -> Sample | None:
        table = pd.concat([rows.assign(config=str(column)) for column, rows in enumerate(sides)])
        if any(rows.empty for rows in sides) or not (outcomes := TaskOutcomes.of(table)):
            return None
        parts = table.groupby(["task", "config"])[[name for pair in _RATIOS.values() for name in pair]].sum()

        def grid(name: str) -> Grid:
            return parts[name].unstack().loc[outcomes.tasks].to_numpy(float)

        return Sample(TaskMinutes(outcomes, summary.user), {key: (grid(a), grid(b)) for key, (a, b) in _RATIOS.items()})

    for name in names:
        rows, has_tier = _rows(run, name), _tier_asked(run, name) != "auto"
        alone = sample(rows)
        for key, threshold in gate.thresholds_for(name).items():
            bound, _, metric = key.partition("_")
            if has_tier or metric != "tier_served":
                rule = f"{metric} at {'most' if bound == 'max' else 'least'} {threshold:g}"
                yield _Question(name, rule, cast(Metric, metric), alone, threshold)
        if baseline:
            before = _rows(baseline, name)
            before = before[~before.task.isin(_changed_tasks(run, baseline))]
            # A corrected estimate of a task's size is no change in the endpoint.
            both = sample(rows, before.assign(hand_minutes=before.task.map(rows.groupby("task").hand_minutes.mean())))
            for metric in gate.against_baseline:
                if has_tier or metric != "tier_served":
                    yield _Question(name, f"{metric} no worse than the baseline", metric, both)
    for name, other in gate.not_worse_than.items():
        both = sample(_rows(run, name), _rows(run, other))
        yield _Question(name, f"user_minutes no worse than {other}", "user_minutes", both)


def _tier_asked(episodes: EpisodeTable, name: str) -> str | None:
    endpoint = episodes.config.configs.get(name)
    return None if endpoint is None else "auto" if endpoint.route else endpoint.tier


def _rows(episodes: EpisodeTable, name: str) -> pd.DataFrame:
    rows, asked = (
        episodes.rows[(episodes.rows.config == name) & (episodes.rows.outcome != "error")],
        _tier_asked(episodes, name),
    )
    tiers = [{tier: turns for (kind, tier), turns in tallies if kind == "tier"} for tallies in rows.tallies]
    # A server that names no tier serves the standard one. Whether it served another cannot be told.
    is_told = same_tier(asked, None) or any(served.keys() - {"unknown"} for served in tiers)
    return rows.assign(
        valid_calls=rows.calls - rows.invalid_calls,
        turns_with_tier=[sum(served.values()) if is_told else 0 for served in tiers],
        turns_at_tier=[
            sum(turns for tier, turns in served.items() if same_tier(None if tier == "unknown" else tier, asked))
            for served in tiers
        ],
    )


def _changed_tasks(run: EpisodeTable, baseline: EpisodeTable) -> list[str]:
    before = baseline.info.tasks
    return [name for name, task in run.info.tasks.items() if name in before and before[name].hash != task.hash]


def _about_baseline(run: EpisodeTable, baseline: EpisodeTable, names: list[str]) -> Iterator[str]:
    yield f"The baseline began on {baseline.info.started_at:%Y-%m-%d}."
    if (run.info.started_at, run.measured_at) == (baseline.info.started_at, baseline.measured_at):
        yield "It seems to be this very run, so comparing the two shows nothing."
    if changed := _changed_tasks(run, baseline):
        yield f"Left out, as changed since the baseline: {count(len(changed), 'task')}, such as {listed(changed[:3])}."
    if unshared := set(run.rows.task) ^ set(baseline.rows.task):
        yield f"Left out, as only one of the two runs has them: {count(len(unshared), 'task')}."
    shared = baseline.config.configs.keys() & run.config.configs.keys() & set(names)
    for change in (
        *changed_limits(baseline.config, run.config),
        *changed_settings(baseline.config, run.config, shared),
    ):
        yield f"Since the baseline, {change}."
    if shared and baseline.info.agent_hash != run.info.agent_hash:
        yield "Since the baseline, breakeven's system prompt or tools have changed."
