"""Comparing every pair of configurations on the tasks that they share."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from harness.analysis.ranking.breakeven import Profile, failure_cost, profile, tying_fix_share
from harness.analysis.statistics import ALPHA, MIN_TASKS, Mean, holm
from harness.analysis.summary import Comparison, Verdict
from harness.analysis.user_time import Grid, TaskMinutes
from harness.config import Config


def declared_groups(config: Config, names: list[str]) -> list[list[str]]:
    """Those among `names` that same_model_as joins, directly or through another."""
    groups = [{name} for name in config.configs]
    for name, endpoint in config.configs.items():
        joined = [group for group in groups if group & {name, endpoint.same_model_as}]
        groups = [group for group in groups if group not in joined] + [set().union(*joined)]
    return [ranked for group in groups if len(ranked := sorted(group & set(names))) > 1]


def with_pooling(minutes: TaskMinutes, config: Config) -> TaskMinutes:
    """Pool the groups that same_model_as declares, unless their outcomes say otherwise."""
    declared = declared_groups(config, minutes.outcomes.configs)
    refuted = [
        group
        for group in declared
        if differs_within(group, minutes.outcomes.solved, minutes) or differs_within(group, minutes.mistakes, minutes)
    ]
    return replace(minutes, groups=[group for group in declared if group not in refuted], refuted=refuted)


def differs_within(group: Sequence[str], grid: Grid, minutes: TaskMinutes) -> bool:
    """The variance has no floor here, since dropping the assumption too readily only loses precision."""
    return any(Mean.of(minutes.difference(grid, *pair)).p_different() < ALPHA for pair in combinations(group, 2))


def ordered_pairs(minutes: TaskMinutes, order: list[str]) -> list[tuple[str, str]]:
    """Each configuration against each one before it in `order`."""
    names = [name for name in order if name in minutes.outcomes.configs]
    return [(config, against) for against, config in combinations(names, 2)]


def differences(minutes: TaskMinutes, order: list[str]) -> dict[tuple[str, str], Mean]:
    return {pair: _gap(minutes, minutes.ranked, *pair) for pair in ordered_pairs(minutes, order)}


def _gap(minutes: TaskMinutes, grid: Grid, config: str, against: str) -> Mean:
    values = minutes.difference(grid, config, against)
    # A declared pair is tested on its outcomes and then on its waiting, so alpha is split between two tests.
    tests = 2 if _together([*minutes.groups, *minutes.refuted], config, against) else 1
    if _together(minutes.groups, config, against):
        return Mean.of(values, 0, tests)
    return minutes.mean(values, minutes.difference(minutes.outcomes.solved, config, against), tests=tests)


def verdicts(gaps: list[Mean], margin: float | None) -> list[Verdict]:
    different = holm([gap.p_different() for gap in gaps])
    equivalent = holm([gap.p_equivalent(margin) if margin else 1 for gap in gaps])
    found: list[Verdict] = []
    for gap, is_different, is_equivalent in zip(gaps, different, equivalent, strict=True):
        if gap.tasks < MIN_TASKS or not (is_different or is_equivalent):
            found.append("unclear")
        else:
            found.append("equivalent" if is_equivalent else "better" if gap.value < 0 else "worse")
    return found


def compare(minutes: TaskMinutes, order: list[str]) -> list[Comparison]:
    gaps = differences(minutes, order)
    found = verdicts(list(gaps.values()), minutes.user.margin_minutes)
    fix_profile = profile(minutes, "fix_share")
    return [
        _comparison(minutes, fix_profile, *pair, gap, verdict, alpha=ALPHA / len(gaps))
        for (pair, gap), verdict in zip(gaps.items(), found, strict=True)
    ]


def _together(groups: Sequence[Sequence[str]], config: str, against: str) -> bool:
    return any(config in group and against in group for group in groups)


def _comparison(
    minutes: TaskMinutes, fix_profile: Profile, config: str, against: str, gap: Mean, verdict: Verdict, alpha: float
) -> Comparison:
    pooled, interval = _together(minutes.groups, config, against), gap.interval
    waiting = Mean.of(minutes.difference(minutes.waiting, config, against)).interval
    fields = _money_fields(minutes, config, against)
    if verdict == "unclear" and gap.tasks > 1:
        fields["more_tasks"] = _more_tasks(gap, minutes.user.margin_minutes or 0, alpha)
    if abs(waiting.value) > 1e-12:
        fields["faster"] = config if waiting.value < 0 else against
        if minutes.failure_minutes:
            fields["affordable_failures"] = 100 * abs(waiting.value) / minutes.failure_minutes
    if pooled:
        unpooled = replace(minutes, groups=())
        fields["unpooled"] = _gap(unpooled, unpooled.ranked, config, against).interval
    else:
        fields["break_even_minutes"], fields["break_even_interval"] = failure_cost(minutes, config, against)
        fields["break_even_fix_share"] = tying_fix_share(minutes, fix_profile, config, against)
    return Comparison(
        config=config,
        against=against,
        delta_minutes=interval.value,
        low=interval.low,
        high=interval.high,
        verdict=verdict,
        waiting=waiting,
        mistakes=_gap(minutes, minutes.mistakes, config, against).interval,
        pooled=pooled,
        **fields,
    )


def _more_tasks(gap: Mean, margin: float, alpha: float) -> int | None:
    """How many more tasks would show the pair to be different or equivalent, whichever comes first."""
    needed = gap.tasks_to_show(max(abs(gap.value), margin - abs(gap.value)), alpha)
    return None if needed is None else needed - gap.tasks


def _money_fields(minutes: TaskMinutes, config: str, against: str) -> dict[str, Any]:
    extra_minutes = float(minutes.difference(minutes.total, config, against).mean())
    extra_usd = float(minutes.difference(minutes.outcomes.cost_usd, config, against).mean())
    fields: dict[str, Any] = {}
    if monthly_tasks := minutes.user.tasks_per_month:
        fields["delta_hours_per_month"] = extra_minutes * monthly_tasks / 60
    if np.isnan(extra_usd):
        return fields
    fields["delta_cost_usd"] = extra_usd
    if monthly_tasks:
        fields["delta_usd_per_month"] = extra_usd * monthly_tasks
    if extra_minutes * extra_usd < 0 and abs(extra_minutes) > 1e-9:  # one saves time, and costs more
        fields["dearer"] = config if extra_usd > 0 else against
        fields["worth_it_above_usd_per_hour"] = -60 * extra_usd / extra_minutes
    return fields
