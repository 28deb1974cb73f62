"""The tasks that a run drew stand for its whole suite, and its intervals allow for every look that it took."""

import heapq
import math
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice, pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri

from harness.analysis.statistics import ALPHA, MIN_TASKS, Mean
from harness.records import Drawing

Values = NDArray[np.float64]

FIRST_LOOK = 30
LOOK_GROWTH = 1.35
LEAST_DISAGREEMENT = 0.25
"""Of at most 0.5, so that whatever a prior says, no task is drawn under half as often as another of its size."""
FLOOR_FACTOR = 2
"""A run that looks often would stop on a lucky spell with few failures, so it leaves room for twice as many unseen."""
GOLDEN_RATIO = (1 + math.sqrt(5)) / 2
_UNIT = "/"
"""No task has it in its name."""


def plan_drawing(hand_minutes: Mapping[str, float], pass_rates: Mapping[str, float], trials: int, seed: int) -> Drawing:
    """A task is drawn in proportion to how far results on it can differ: its size, times the prior's disagreement."""
    disagreement = {
        task: max(math.sqrt((rate := pass_rates.get(task, 0.5)) * (1 - rate)), LEAST_DISAGREEMENT)
        for task in hand_minutes
    }
    spreads = {task: minutes * disagreement[task] for task, minutes in hand_minutes.items()}
    total, rng = sum(spreads.values()), random.Random(seed)
    # Each offset is uniform, and those of like tasks are spread evenly, so that no size is left out by luck.
    order, start = sorted(rng.sample(sorted(spreads), len(spreads)), key=spreads.__getitem__), rng.random()
    drawing = Drawing(
        chances={task: spread * len(spreads) / total for task, spread in spreads.items()},
        offsets={task: (start + place * GOLDEN_RATIO) % 1 for place, task in enumerate(order)},
        stretch=total / sum(hand_minutes.values()) / min(disagreement.values()),
        looks=planned_looks(len(spreads), trials),
    )
    if len(spreads) <= FIRST_LOOK and len(tasks_drawn(drawing, drawing.looks[0])) < MIN_TASKS:
        # The first look could not settle on so few, so every task has one turn before any has a second.
        return drawing.model_copy(update={"offsets": dict.fromkeys(order, 0.0)})
    return drawing


def planned_looks(tasks: int, trials: int) -> list[int]:
    looks = [min(FIRST_LOOK, tasks)]
    while (look := round(looks[-1] * LOOK_GROWTH)) < tasks * trials / math.sqrt(LOOK_GROWTH):
        looks.append(look)
    return sorted({*looks, tasks * trials})


def drawn_blocks(drawing: Drawing) -> Iterator[tuple[str, int]]:
    """Each task and trial in turn, without end."""
    due = sorted((_turn(drawing, task, 1), task, 1) for task in drawing.chances)
    while True:
        _, task, trial = due[0]
        heapq.heapreplace(due, (_turn(drawing, task, trial + 1), task, trial + 1))
        yield task, trial


def tasks_drawn(drawing: Drawing, blocks: int) -> set[str]:
    return {task for task, _ in islice(drawn_blocks(drawing), blocks)}


def _turn(drawing: Drawing, task: str, trial: int) -> float:
    return (drawing.offsets[task] + trial - 1) / drawing.chances[task]


@dataclass(frozen=True)
class Weights:
    """What each row of a sample counts for."""

    each: Values | None = None
    """Their mean is 1. None where all count alike."""
    widening: float = 1
    """Of every interval."""
    floor_factor: float = 1
    """Of the floor on a variance, before that widening."""

    def average(self, values: Values) -> Values:
        """Over the rows."""
        return np.asarray(np.average(values, axis=0, weights=self.each))

    def spread(self, values: Values) -> Values:
        """Values whose plain mean and variance are those of the weighted mean of these."""
        if self.each is None:
            return values
        mean = self.average(values)
        return np.asarray(mean + self.widening * (self.each * (values - mean).T).T)

    @property
    def floor_scale(self) -> float:
        return self.widening**2 * self.floor_factor

    def mean(self, values: Values, floor: float = 0, tests: int = 1) -> Mean:
        return Mean.of(self.spread(values), floor * self.floor_scale, tests)


@dataclass(frozen=True)
class Sampling:
    """The rows of a drawn run are units. A task that is drawn n times as often as the mean has n of them.

    Its trials fill those in turn. Further trials are averaged into them, so that more trials never pass for more tasks.
    """

    drawing: Drawing
    configs: int

    def units(self, rows: pd.DataFrame) -> "pd.Series[str]":
        units = [unit_of(self.drawing, task, trial) for task, trial in zip(rows.task, rows.trial, strict=True)]
        return pd.Series(units, rows.index, dtype=str)

    def weights(self, units: Sequence[str]) -> Weights:
        """One over each task's chance to have come up by the time that these had, shared among its units."""
        drawing, tasks = self.drawing, list(map(task_of, units))
        shares = Counter(tasks)
        last = max(_turn(drawing, task, number) for task, number in shares.items())
        first_missed = next((turn for turn in self._first_turns if turn > last), math.inf)
        each = np.array([1 / min(drawing.chances[task] * first_missed, 1) / shares[task] for task in tasks])
        # With two configurations the regret's bound is at ALPHA. All else is at half of that or less.
        widening = widening_for(tuple(drawing.looks), ALPHA if self.configs <= 2 else ALPHA / 2)
        return Weights(each / each.mean(), widening, max(FLOOR_FACTOR, drawing.stretch**2))

    @cached_property
    def _first_turns(self) -> list[float]:
        return sorted(_turn(self.drawing, task, 1) for task in self.drawing.chances)


def task_weights(rows: pd.DataFrame, sampling: Sampling | None) -> "pd.Series[float]":
    """For each task of one configuration's episodes."""
    if not sampling or rows.empty:
        return pd.Series(1.0, rows.task.unique())
    units = list(sampling.units(rows).unique())
    return pd.Series(sampling.weights(units).each, dtype=float).groupby(np.array(list(map(task_of, units)))).sum()


def unit_of(drawing: Drawing, task: str, trial: int) -> str:
    """A task's first unit has the task's own name."""
    number = (trial - 1) % max(round(drawing.chances.get(task, 1)), 1)
    return f"{task}{_UNIT}{number}" if number else task


def task_of(unit: str) -> str:
    return unit.partition(_UNIT)[0]


@cache
def widening_for(looks: tuple[int, ...], alpha: float) -> float:
    """How much wider a one-sided bound must be to hold at all of these looks together (Pocock's boundary)."""
    single = float(ndtri(1 - alpha))

    def excess(bound: float) -> float:
        """The chance that a random walk is past this many standard errors at some look, less alpha."""
        places, chances = np.zeros(1), np.ones(1)
        for before, look in pairwise((0, *looks)):
            edges = np.linspace(-6, bound, 200) * math.sqrt(look)
            below = ndtr((edges[:, None] - places) / math.sqrt(look - before)) @ chances
            places, chances = (edges[1:] + edges[:-1]) / 2, np.diff(below)
        return float(1 - chances.sum() - alpha)

    return float(brentq(excess, single / 2, 2 * single + 1, xtol=1e-4)) / single if len(looks) > 1 else 1
