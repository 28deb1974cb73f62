"""Comparing every pair of configurations on the tasks that they share."""

from typing import Any

import numpy as np

from harness.analysis.ranking.breakeven import failure_cost, fieller, tying_fix_share
from harness.analysis.ranking.pairs import Names, Pair, Pairs
from harness.analysis.ranking.significance import Tested, tested, would_stand
from harness.analysis.statistics import ALPHA, Mean
from harness.analysis.summary import Comparison


def compare(pairs: Pairs, harsh: Pairs | None = None) -> tuple[list[Comparison], list[Names]]:
    """The comparisons, and the pairs whose verdict was withdrawn as it would not stand in `harsh`.

    `harsh` counts errors as failures. Long, failing episodes meet more errors, so leaving errors out can flatter.
    """
    results = tested(pairs, pairs.gaps)
    comparisons, fragile = [], []
    for names, pair in pairs.each.items():
        comparison = _comparison(pairs, pair, pairs.gaps[names], results[names])
        is_at_stake = comparison.verdict != "unclear" and not pairs.incomplete.isdisjoint(names)
        if harsh and is_at_stake and not would_stand(results[names], harsh.gaps[names], pairs.user.margin_minutes):
            comparison.verdict = "unclear"
            fragile.append(names)
        comparisons.append(comparison)
    return comparisons, fragile


def _comparison(pairs: Pairs, pair: Pair, gap: Mean, result: Tested) -> Comparison:
    minutes, interval = pair.minutes, gap.interval
    waiting = Mean.of(pair.difference(minutes.waiting)).interval
    fields = _money_fields(pair) | _speed_fields(pair, waiting.value)
    if result.verdict == "unclear" and gap.tasks > 1:
        fields["more_tasks"] = _more_tasks(gap, minutes.user.margin_minutes or 0, ALPHA / result.family)
    if pair.is_pooled:
        unpooled = pairs.pair(pair.config, pair.against, pooling=False)
        fields["unpooled"] = unpooled.gap(unpooled.minutes.ranked).interval
    else:
        fields["break_even_minutes"], fields["break_even_interval"] = failure_cost(pair)
        fields["break_even_fix_share"] = tying_fix_share(pair)
    return Comparison(
        config=pair.config,
        against=pair.against,
        tasks=gap.tasks,
        delta_minutes=interval.value,
        low=interval.low,
        high=interval.high,
        verdict=result.verdict,
        waiting=waiting,
        mistakes=pair.gap(minutes.mistakes).interval,
        money_minutes=float(pair.difference(minutes.money).mean()),
        pooled=pair.is_pooled,
        **fields,
    )


def _more_tasks(gap: Mean, margin: float, alpha: float) -> int | None:
    """How many more tasks would show the pair to be different or equivalent, whichever comes first."""
    needed = gap.tasks_to_show(max(abs(gap.value), margin - abs(gap.value)), alpha)
    return None if needed is None else needed - gap.tasks


def _speed_fields(pair: Pair, extra_waiting: float) -> dict[str, Any]:
    if abs(extra_waiting) <= 1e-12:
        return {}
    minutes = pair.minutes
    faster, slower, sign = (pair.config, pair.against, -1) if extra_waiting < 0 else (pair.against, pair.config, 1)
    if not (failure_minutes := float(pair.weights.average(pair.failure_costs).item())):
        return {"faster": faster}
    saving = sign * (extra_waiting + float(pair.difference(minutes.money).mean()))
    affordable = max(saving, 0) / failure_minutes
    # It can fail more often than the other only on the tasks that the other solves.
    possible = float(pair.weights.average(minutes.outcomes.solved[pair.rows, minutes.column(slower)]))
    return {
        "faster": faster,
        "affordable_failures": 100 * min(affordable, possible),
        "affordable_failures_capped": affordable > possible,
    }


def _money_fields(pair: Pair) -> dict[str, Any]:
    minutes = pair.minutes
    extra_minutes, usd = pair.gap(minutes.total), pair.difference(minutes.cost_usd)
    extra_usd = float(usd.mean())
    fields: dict[str, Any] = {}
    if monthly_tasks := minutes.user.tasks_per_month:
        fields["delta_hours_per_month"] = extra_minutes.value * monthly_tasks / 60
        fields["delta_hours_per_month_interval"] = extra_minutes.interval.times(monthly_tasks / 60)
    if np.isnan(extra_usd):
        return fields
    fields["delta_cost_usd"] = extra_usd
    if monthly_tasks:
        fields["delta_usd_per_month"] = extra_usd * monthly_tasks
        fields["delta_usd_per_month_interval"] = Mean.of(usd).interval.times(monthly_tasks)
    if extra_minutes.value * extra_usd < 0 and abs(extra_minutes.value) > 1e-9:  # one saves time, and costs more
        fields["dearer"] = pair.config if extra_usd > 0 else pair.against
        fields["worth_it_above_usd_per_hour"] = -60 * extra_usd / extra_minutes.value
        fields["worth_it_interval"] = fieller(60 * usd, pair.difference(minutes.total), extra_minutes)
    return fields
