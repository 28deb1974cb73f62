"""Where two configurations would tie."""

import math
from itertools import pairwise

import numpy as np

from harness.analysis.statistics import ALPHA, quantile
from harness.analysis.summary import FiellerSet, Sensitivity
from harness.analysis.user_time import BENDS, Grid, TaskMinutes

# Each assumption that could change the order, and its largest value. prompt_minutes is the same for all.
ASSUMPTIONS = {
    "attention": 1,
    **dict.fromkeys(("fix_share", "review_share", "triage_share", "escape_minutes", "bad_call_seconds"), math.inf),
    **dict.fromkeys(("hand_minutes", "hand_scale", "wait_scale"), math.inf),
}
_TINY = 1e-9

Profile = tuple[list[float], Grid]


def failure_cost(minutes: TaskMinutes, config: str, against: str) -> tuple[float | None, FiellerSet | None]:
    """What a failure must cost for the two to tie, and the 95% confidence set of that cost (Fieller's method)."""
    waiting = minutes.difference(minutes.waiting, config, against)
    failures = -minutes.difference(minutes.outcomes.solved, config, against)
    wait, rate, tasks = float(waiting.mean()), float(failures.mean()), len(waiting)
    tie = -wait / rate if abs(rate) > _TINY and -wait / rate > 0 else None
    if tasks < 2:
        return tie, None
    (wait_variance, covariance), (_, rate_variance) = np.cov(waiting, failures)
    scale = quantile(1 - ALPHA / 2, tasks) ** 2 / tasks
    # The costs c for which wait + c * rate is within chance of 0: a c^2 + 2 b c + k <= 0. The floor is the usual one.
    a = rate**2 - scale * max(rate_variance, 2 / (tasks - 1))
    b, k = wait * rate - scale * covariance, wait**2 - scale * wait_variance
    if (discriminant := b * b - a * k) < 0 or abs(a) < _TINY**2 or (a < 0 and discriminant == 0):
        return tie, FiellerSet(shape="anything", low=None, high=None)
    low, high = sorted((-b + sign * math.sqrt(discriminant)) / a for sign in (-1, 1))
    return tie, FiellerSet(shape="between" if a > 0 else "outside", low=low, high=high)


def tying_fix_share(minutes: TaskMinutes, fix_profile: Profile, config: str, against: str) -> float | None:
    """The fix_share at which the two tie. If there are several, the nearest to the user's own."""
    knots, scores = fix_profile
    ties = _crossings(knots, scores[:, minutes.column(config)] - scores[:, minutes.column(against)], math.inf)
    return min(ties, key=lambda share: abs(share - minutes.user.fix_share), default=None)


def sensitivity(minutes: TaskMinutes) -> list[Sensitivity]:
    """For each assumption, how far it can move on its own before another configuration is first."""
    if len(minutes.outcomes.configs) < 2:
        return []
    ranges = [
        _holds(minutes, key, getattr(minutes.user, key), *profile(minutes, key), most)
        for key, most in ASSUMPTIONS.items()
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
    bends = [minutes.evaluate(bend) for bend in BENDS.get(key, ())]
    knots = sorted({0, 1, *(bend for bend in bends if bend > 0)})
    knots.append(knots[-1] + 1)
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
