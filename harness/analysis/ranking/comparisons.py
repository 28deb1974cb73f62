"""Comparing every pair of configurations on the tasks that they share."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from harness.analysis.ranking.breakeven import failure_cost, tying_fix_share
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
    # No floor here: dropping the assumption too readily costs only precision.
    refuted = [
        group
        for group in declared
        if any(
            Mean.of(minutes.difference(grid, one, other)).p_different() < ALPHA
            for one, other in combinations(group, 2)
            for grid in (minutes.outcomes.solved, minutes.mistakes)
        )
    ]
    return replace(minutes, groups=[group for group in declared if group not in refuted], refuted=refuted)


def differences(minutes: TaskMinutes, order: list[str]) -> dict[tuple[str, str], Mean]:
    """Each configuration against each one before it in `order`."""
    pairs = [
        (config, against) for against, config in combinations([n for n in order if n in minutes.outcomes.configs], 2)
    ]
    return {pair: _gap(minutes, minutes.ranked, *pair) for pair in pairs}


def _gap(minutes: TaskMinutes, grid: Grid, config: str, against: str) -> Mean:
    values = minutes.difference(grid, config, against)
    # A declared pair is tested twice: on its outcomes, and then on its waiting.
    looks = 2 if _together([*minutes.groups, *minutes.refuted], config, against) else 1
    if _together(minutes.groups, config, against):
        return Mean.of(values, looks=looks)
    return minutes.mean(values, minutes.difference(minutes.outcomes.solved, config, against), looks=looks)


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
    gaps, margin, comparisons = differences(minutes, order), minutes.user.margin_minutes, []
    for (pair, gap), verdict in zip(gaps.items(), verdicts(list(gaps.values()), margin), strict=True):
        comparison = _comparison(minutes, *pair, gap, verdict)
        if verdict == "unclear" and gap.tasks > 1:
            needed = gap.tasks_to_show(max(abs(gap.value), (margin or 0) - abs(gap.value)), ALPHA / len(gaps))
            comparison.more_tasks = needed and needed - gap.tasks
        _add_money(comparison, minutes)
        comparisons.append(comparison)
    return comparisons


def _together(groups: Sequence[Sequence[str]], config: str, against: str) -> bool:
    return any(config in group and against in group for group in groups)


def _comparison(minutes: TaskMinutes, config: str, against: str, gap: Mean, verdict: Verdict) -> Comparison:
    pooled, interval = _together(minutes.groups, config, against), gap.interval
    waiting = Mean.of(minutes.difference(minutes.waiting, config, against)).interval
    comparison = Comparison(
        config=config,
        against=against,
        delta_minutes=interval.value,
        low=interval.low,
        high=interval.high,
        verdict=verdict,
        waiting=waiting,
        mistakes=_gap(minutes, minutes.mistakes, config, against).interval,
        pooled=pooled,
    )
    if abs(waiting.value) > 1e-12:
        comparison.faster = config if waiting.value < 0 else against
        comparison.affordable_failures = (
            100 * abs(waiting.value) / minutes.failure_minutes if minutes.failure_minutes else None
        )
    if pooled:
        own = replace(minutes, groups=())
        comparison.unpooled = _gap(own, own.ranked, config, against).interval
    else:
        comparison.break_even_minutes, comparison.break_even_interval = failure_cost(minutes, config, against)
        comparison.break_even_fix_share = tying_fix_share(minutes, config, against)
    return comparison


def _add_money(comparison: Comparison, minutes: TaskMinutes) -> None:
    pair, tasks = (comparison.config, comparison.against), minutes.user.tasks_per_month
    extra, dollars = (
        float(minutes.difference(grid, *pair).mean()) for grid in (minutes.total, minutes.outcomes.cost_usd)
    )
    comparison.delta_hours_per_month = tasks and extra * tasks / 60
    if np.isnan(dollars):
        return
    comparison.delta_cost_usd, comparison.delta_usd_per_month = dollars, tasks and dollars * tasks
    if extra * dollars < 0 and abs(extra) > 1e-9:  # one saves time, and costs more
        comparison.dearer, comparison.worth_it_above_usd_per_hour = pair[dollars < 0], -60 * dollars / extra
