"""Where two configurations would tie."""

import math
from itertools import pairwise

import numpy as np

from harness.analysis.ranking.pairs import Pair
from harness.analysis.statistics import ALPHA, Mean, quantile
from harness.analysis.summary import FiellerSet, Sensitivity
from harness.analysis.user_time import Grid, TaskMinutes

# Each assumption that could change the order, and its largest value. prompt_minutes is the same for all.
ASSUMPTIONS = {
    "attention": 1,
    **dict.fromkeys(("fix_share", "review_share", "triage_share", "escape_minutes", "bad_call_seconds"), math.inf),
    **dict.fromkeys(("hand_minutes", "hand_scale", "wait_scale"), math.inf),
}
FOLLOW_UP_ASSUMPTIONS = dict.fromkeys(("follow_up_minutes", "rereview_share"), math.inf)
_TINY = 1e-9

Profile = tuple[list[float], Grid]


def failure_cost(pair: Pair) -> tuple[float | None, FiellerSet | None]:
    """What a failure must cost for the two to tie, and the 95% confidence set of that cost.

    That is the cost of taking a task over. The follow-ups before it are known, like the wait.
    """
    minutes = pair.minutes
    sure = pair.difference(minutes.waiting) + pair.difference(minutes.money) + pair.difference(minutes.following_up)
    rate = Mean.of(-pair.solved, 2 * pair.weights.floor_scale)  # the usual floor, in failures
    tie = -float(sure.mean()) / rate.value if abs(rate.value) > _TINY else 0
    return tie if tie > 0 else None, fieller(sure, -pair.solved, rate)


def fieller(offsets: Grid, slopes: Grid, slope: Mean) -> FiellerSet | None:
    """The values x for which the mean of offsets + x * slopes is within chance of 0, at 95% (Fieller's method).

    `slope` is the mean of `slopes`, with any floor on its variance.
    """
    if (tasks := slope.tasks) < 2:
        return None
    offset = Mean.of(offsets)
    covariance = float((offsets - offset.value) @ (slopes - slope.value)) / (tasks - 1)
    scale = quantile(1 - ALPHA / 2, tasks) ** 2 / tasks
    # Those for which a x^2 + 2 b x + k <= 0.
    a = slope.value**2 - scale * tasks * slope.error(tasks) ** 2
    b, k = offset.value * slope.value - scale * covariance, offset.value**2 - scale * offset.variance
    # With a > 0 the estimate itself is in the set, so only rounding can make the discriminant negative.
    discriminant = max(b * b - a * k, 0)
    if abs(a) < _TINY**2 or (a < 0 and discriminant == 0):
        return FiellerSet(shape="anything", low=None, high=None)
    low, high = sorted((-b + sign * math.sqrt(discriminant)) / a for sign in (-1, 1))
    return FiellerSet(shape="between" if a > 0 else "outside", low=low, high=high)


def tying_fix_share(pair: Pair) -> float | None:
    """The fix_share at which the two tie. If there are several, the nearest to the user's own."""
    grids = pair.minutes.ranked_by_fix_share
    ties = _crossings(list(grids), np.array([pair.difference(grid).mean() for grid in grids.values()]), math.inf)
    return min(ties, key=lambda share: abs(share - pair.minutes.user.fix_share), default=None)


def sensitivity(minutes: TaskMinutes) -> list[Sensitivity]:
    """For each assumption, how far it can move on its own before another configuration is first."""
    if len(minutes.outcomes.configs) < 2:
        return []
    assumptions = ASSUMPTIONS | (FOLLOW_UP_ASSUMPTIONS if minutes.outcomes.follow_ups.any() else {})
    ranges = [
        _holds(minutes, key, getattr(minutes.user, key), *profile(minutes, key), most)
        for key, most in assumptions.items()
    ]
    if minutes.has_costs:
        # Scores are linear in what a dollar is worth in hours, so solve for that and invert the answer.
        rate = minutes.user.hourly_rate_usd
        scores = [minutes.with_values(hourly_rate_usd=knot).scores for knot in (None, 1)]
        per_dollar = _holds(minutes, "hourly_rate_usd", 1 / rate if rate else 0, [0, 1], np.array(scores), math.inf)
        low, high = (1 / bound if bound else None for bound in (per_dollar.high, per_dollar.low))
        ranges.append(
            Sensitivity(
                key=per_dollar.key, value=rate, low=low, high=high, below=per_dollar.above, above=per_dollar.below
            )
        )
    return ranges


def profile(minutes: TaskMinutes, key: str) -> Profile:
    """Values of one assumption, between and beyond which every score is a straight line, and the scores there."""
    knots = minutes.knots(key)
    return knots, np.array([minutes.with_values(**{key: knot}).scores for knot in knots])


def _crossings(knots: list[float], gaps: Grid, most: float) -> list[float]:
    found = []
    for (start, end), (at_start, at_end) in zip(pairwise(knots), pairwise(gaps), strict=True):
        if abs(at_end - at_start) > _TINY:
            root = float(start - at_start * (end - start) / (at_end - at_start))
            if max(start - _TINY, _TINY) <= root <= min(math.inf if end == knots[-1] else end + _TINY, most):
                found.append(root)
    return found


def _holds(minutes: TaskMinutes, key: str, value: float, knots: list[float], scores: Grid, most: float) -> Sensitivity:
    first = minutes.column(minutes.first)
    ties = [
        (tie, name)
        for column, name in enumerate(minutes.outcomes.configs)
        for tie in _crossings(knots, scores[:, column] - scores[:, first], most)
    ]
    low, below = max((tie for tie in ties if tie[0] < value), default=(None, None))
    high, above = min((tie for tie in ties if tie[0] >= value), default=(None, None))
    return Sensitivity(key=key, value=value, low=low, high=high, below=below, above=above)
