"""Where a series of nightly figures steps from one level to another."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

Series = NDArray[np.float64]

NIGHTS_FOR_NOISE = 6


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
