"""Intervals and tests on one value for each task."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr, stdtrit

from harness.analysis.summary import Interval, Percentiles

ALPHA = 0.05
POWER = 0.8
MIN_TASKS = 10
MAX_TASKS = 100_000


@dataclass(frozen=True)
class Mean:
    value: float
    variance: float
    tasks: int
    floor: float = 0
    """The variance is taken as at least floor / (tasks - 1)."""
    tests: int = 1
    """How many tests share alpha."""

    @classmethod
    def of(cls, values: ArrayLike, floor: float = 0, tests: int = 1, least_variance: float = 0) -> "Mean":
        array = np.asarray(values, dtype=float)
        variance = float(array.var(ddof=1)) if len(array) > 1 else 0
        return cls(float(array.mean()), max(variance, least_variance), len(array), floor, tests)

    def error(self, tasks: int) -> float:
        return math.sqrt(max(self.variance, self.floor / (tasks - 1)) / tasks)

    @property
    def interval(self) -> Interval:
        if self.tasks < 2:
            return Interval(value=self.value, low=None, high=None)
        half = quantile(1 - ALPHA / 2, self.tasks) * self.error(self.tasks)
        return Interval(value=self.value, low=self.value - half, high=self.value + half)

    def reach(self, alpha: float) -> float:
        """How far from the value a one-sided bound at this level lies."""
        return quantile(1 - alpha / self.tests, self.tasks) * self.error(self.tasks) if self.tasks > 1 else math.inf

    def p_different(self) -> float:
        return self.tests * self._p_beyond(abs(self.value))

    def p_equivalent(self, margin: float) -> float:
        """Below ALPHA exactly when the 95% interval lies within the margin."""
        return self._p_beyond(margin - abs(self.value))

    def p_above(self, bound: float) -> float:
        """One-sided."""
        return self._p_beyond(self.value - bound) / 2

    def _p_beyond(self, distance: float) -> float:
        if self.tasks < 2 or distance <= 1e-9:
            return 1
        error = self.error(self.tasks)
        return 2 * float(stdtr(self.tasks - 1, -distance / error)) if error else 0

    def tasks_to_show(self, distance: float, alpha: float) -> int | None:
        """How many tasks would show a gap this large four times in five."""
        tasks = max(self.tasks + 1, MIN_TASKS)
        while (quantile(1 - alpha / self.tests / 2, tasks) + quantile(POWER, tasks)) * self.error(tasks) >= distance:
            if (tasks := tasks + 1 + tasks // 50) > MAX_TASKS:
                return None
        return tasks


def quantile(probability: float, tasks: int) -> float:
    return float(stdtrit(tasks - 1, probability))


def quantiles(probabilities: NDArray[np.float64], tasks: int) -> list[float]:
    return list(map(float, stdtrit(tasks - 1, probabilities)))


def percentiles(values: Sequence[float] | NDArray[np.float64]) -> Percentiles | None:
    if not len(values):
        return None
    return Percentiles(**{key: float(np.percentile(values, int(key[1:]))) for key in Percentiles.model_fields})


def holm(p_values: Sequence[float], alpha: float = ALPHA) -> list[bool]:
    """Which hypotheses fall, with a chance of at most `alpha` that any falls wrongly."""
    fallen = [False] * len(p_values)
    for step, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[index] > alpha / (len(p_values) - step):
            break
        fallen[index] = True
    return fallen
