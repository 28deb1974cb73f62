"""Whether a wait is clearly longer than another on the same tasks. Waits are skewed, so they are compared as ratios."""

import math

import numpy as np

from harness.analysis.statistics import Mean
from harness.analysis.user_time import Grid

SHORTEST_SECONDS = 0.1
"""Added to every wait, so that one of no time has a ratio."""


def p_waits_longer(seconds: Grid, turns: Grid | None, tolerance: float) -> float:
    """That the first column's waits are longer than the second's by more than load and chance explain.

    A slowdown can show in three ways. They move together and each must first clear the tolerance, so alpha is not
    split between them: the simulations measure what that costs.
    """
    now, before = (seconds + SHORTEST_SECONDS).T
    load = -math.log(1 - tolerance)
    each_task = np.log(now / before)
    # The totals show a few tasks that became much slower.
    totals = math.log(now.sum() / before.sum()) + now / now.mean() - before / before.mean()
    measures = [each_task, totals]
    # Most of a wait's noise is the number of turns. But fewer, longer turns in the same time are no slowdown.
    if turns is not None and turns.all() and each_task.mean() > load / 2:
        measures.append(each_task - np.log(turns[:, 0] / turns[:, 1]))
    return min(_p_beyond_load(Mean.of(measure), load) for measure in measures)


def _p_beyond_load(log_ratio: Mean, load: float) -> float:
    """Load and chance are independent, so they add as squares: both are seldom at their worst on one night."""
    if log_ratio.value <= load:
        return 1
    return log_ratio.p_above(log_ratio.value - math.sqrt(log_ratio.value**2 - load**2))
