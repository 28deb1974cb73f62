"""Where a series of nightly figures steps from one level to another, or dips for one night."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, ndtri, stdtrit

Series = NDArray[np.float64]

NIGHTS_FOR_NOISE = 6
NIGHTS_FOR_A_DIP = 4
FAR_DEVIATIONS = 4
SWING_ALPHA = 0.05


def steps(values: Series, variances: Series, alpha: float) -> list[int]:
    """The first night of each new level. A steady series gets any step with a chance of about `alpha`.

    It is the split into level stretches with the least squared error, where each step costs a penalty. So a bad week is
    found as well as a lasting change.
    """
    nights = len(values)
    if nights >= NIGHTS_FOR_NOISE:  # what moves all of a night's tasks together shows only between nights
        variances = np.maximum(variances, (np.median(np.abs(np.diff(values))) / ndtri(0.75)) ** 2 / 2)
    penalty = ndtri(alpha / nights / 2) ** 2
    weight, total, squares = (np.concatenate([[0], np.cumsum(values**power / variances)]) for power in range(3))
    cost, start = np.zeros(nights + 1), [0] * (nights + 1)
    for end in range(1, nights + 1):
        errors = squares[end] - squares[:end] - (total[end] - total[:end]) ** 2 / (weight[end] - weight[:end])
        start[end] = int(np.argmin(cost[:end] + errors))
        cost[end] = cost[start[end]] + errors[start[end]] + penalty
    found = [nights]
    while found[0]:
        found.insert(0, start[found[0]])
    return found[1:-1]


def dips(values: Series, variances: Series, alpha: float) -> list[int]:
    """The nights of a level stretch that are far below the rest. A steady one gets any with a chance of about `alpha`.

    `steps` seldom finds these, since a single night must pay for two steps.
    """
    nights = len(values)
    if nights < NIGHTS_FOR_A_DIP:
        return []
    weights = 1 / variances
    other_weight = weights.sum() - weights
    shortfall = (weights @ values - weights * values) / other_weight - values

    is_low = shortfall > -ndtri(alpha / nights) * np.sqrt(variances + 1 / other_weight)
    # Those far below the median are set aside, so that two bad nights do not hide each other.
    gaps = np.median(values) - values
    is_far = is_low & (gaps > FAR_DEVIATIONS * np.median(np.abs(gaps)) / ndtri(0.75))
    found = []
    for night in np.flatnonzero(is_low):
        others = ~is_far & (np.arange(nights) != night)
        if others.sum() > 1 and _stands_out(values[night], values[others], variances[others], alpha / nights):
            found.append(int(night))
    return found


def _stands_out(value: float, others: Series, variances: Series, alpha: float) -> bool:
    """Where the other nights swing more than their tasks explain, a dip must be large beside those swings too."""
    freedom = len(others) - 1
    if chdtrc(freedom, ((others - others.mean()) ** 2 / variances).sum()) > SWING_ALPHA:
        return True
    return bool(others.mean() - value > -stdtrit(freedom, alpha) * others.std(ddof=1) * np.sqrt(1 + 1 / len(others)))
