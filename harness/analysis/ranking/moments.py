"""The means and covariances from which a ranking can be worked out again under any [user] values.

Minutes are weights times amounts, and only the weights depend on the user. So the mean of a sample's minutes is
`w . mean` and their variance is `w' covariance w`, whatever the number of tasks. report/page/static/evaluate.js reads
what is built here.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from harness.analysis.episode_table import EpisodeTable
from harness.analysis.ranking import errors_as_failures
from harness.analysis.ranking.comparisons import declared_groups, differs_within, ordered_pairs
from harness.analysis.statistics import ALPHA, MIN_TASKS, Mean, quantile
from harness.analysis.user_time import HAND_TERMS, POOLED_PARTS, TERMS, Grid, Part, TaskMinutes, TaskOutcomes


@dataclass(frozen=True)
class Moments:
    """Of some columns with a row for each task. Columns that are all zero are left out."""

    columns: list[int]
    mean: list[float]
    covariance: list[float]
    """The upper triangle, row by row."""


@dataclass(frozen=True)
class TaskSet:
    """What the intervals need to know of the tasks that a sample is on."""

    tasks: int
    hand: Moments
    """Of HAND_TERMS."""
    extreme_hands: list[list[float]]
    """The amounts of HAND_TERMS for each task that could be the smallest or the largest."""
    critical: list[float]
    """Two-sided critical values of t at ALPHA, ALPHA / 2, ALPHA / 3 and so on. Empty if there is only one task."""


@dataclass(frozen=True)
class Sample:
    """One configuration's amounts, or the difference between two configurations'."""

    names: list[str]
    task_set: int
    """A place in `Model.task_sets`."""
    solved_variance: float
    moments: dict[str, Moments]
    """For each way to pool: the key has the places in `Model.groups` of this sample's pooled groups, as in "0,2"."""


@dataclass(frozen=True)
class Samples:
    configs: list[Sample]
    pairs: list[Sample]
    """In the order of the summary's comparisons."""
    solved_differs: list[bool]
    """For each group, whether its solve rates refute it. The test on its minutes depends on the user."""


@dataclass(frozen=True)
class Model:
    min_tasks: int
    groups: list[list[str]]
    """The configurations that same_model_as declares alike."""
    task_sets: list[TaskSet]
    measured: Samples
    errors_as_failures: Samples | None


def column_weights() -> list[tuple[Part, str]]:
    """The part and the weight of each column. A term that scales with a task's size has one for each hand term."""
    weights = []
    for term in TERMS:
        if term.times_hand:
            weights += [(term.part, f"({term.weight}) * {size}") for size in HAND_TERMS]
        else:
            weights.append((term.part, term.weight))
    return weights


def model_of(minutes: TaskMinutes, episodes: EpisodeTable | None) -> Model:
    configs = minutes.outcomes.configs
    groups = declared_groups(episodes.config, configs) if episodes else []
    pairs = ordered_pairs(minutes, episodes.names if episodes else configs)
    harsh = errors_as_failures(episodes, configs) if episodes else None
    # Holm's first step divides alpha by the number of pairs, and a declared pair halves it again.
    divisors = max(2 * len(pairs) if groups else len(pairs), 1)
    return Model(
        min_tasks=MIN_TASKS,
        groups=groups,
        task_sets=[_task_set(outcomes, divisors) for outcomes in (minutes.outcomes, harsh) if outcomes],
        measured=_samples(minutes, groups, pairs, task_set=0),
        errors_as_failures=_samples(replace(minutes, outcomes=harsh), groups, pairs, task_set=1) if harsh else None,
    )


def _samples(minutes: TaskMinutes, groups: list[list[str]], pairs: list[tuple[str, str]], task_set: int) -> Samples:
    outcomes = minutes.outcomes
    own, pooled = _amounts(replace(minutes, groups=())), _amounts(replace(minutes, groups=groups))

    def sample(*names: str) -> Sample:
        moments = {}
        for chosen in _subsets([at for at, group in enumerate(groups) if not set(group).isdisjoint(names)]):
            members = {name for at in chosen for name in groups[at]}
            sides = [pooled[name] if name in members else own[name] for name in names]
            moments[",".join(map(str, chosen))] = _moments(_first_minus_second(sides))
        solved = _first_minus_second([outcomes.solved[:, minutes.column(name)] for name in names])
        return Sample(list(names), task_set, Mean.of(solved).variance, moments)

    return Samples(
        configs=[sample(name) for name in outcomes.configs],
        pairs=[sample(*pair) for pair in pairs],
        solved_differs=[differs_within(group, outcomes.solved, minutes) for group in groups],
    )


def _amounts(minutes: TaskMinutes) -> dict[str, Grid]:
    """For each configuration, a row for each task, with the columns of `column_weights`."""
    outcomes, grids = minutes.outcomes, []
    for term in TERMS:
        amount = minutes.pooled(term.amount(outcomes)) if term.part in POOLED_PARTS else term.amount(outcomes)
        if term.times_hand:
            grids += [amount * size(outcomes) for size in HAND_TERMS.values()]
        else:
            grids.append(amount)
    return {name: np.column_stack([grid[:, at] for grid in grids]) for at, name in enumerate(outcomes.configs)}


def _task_set(outcomes: TaskOutcomes, divisors: int) -> TaskSet:
    tasks = len(outcomes.tasks)
    hands = np.hstack([size(outcomes) for size in HAND_TERMS.values()])
    # In sorted order: the tasks with no estimate, then those with one from the smallest to the largest.
    distinct = np.unique(hands, axis=0).tolist()
    critical = [quantile(1 - ALPHA / divisor / 2, tasks) for divisor in range(1, divisors + 1)] if tasks > 1 else []
    return TaskSet(tasks, _moments(hands), [*distinct[:2], distinct[-1]], critical)


def _moments(amounts: Grid) -> Moments:
    columns = np.flatnonzero(amounts.any(axis=0))
    kept = amounts[:, columns]
    mean = kept.mean(axis=0)
    centred = kept - mean
    covariance = centred.T @ centred / max(len(kept) - 1, 1)
    return Moments(columns.tolist(), mean.tolist(), covariance[np.triu_indices(len(columns))].tolist())


def _first_minus_second(sides: list[Grid]) -> Grid:
    return sides[0] - sides[1] if len(sides) > 1 else sides[0]


def _subsets(items: list[int]) -> Iterator[tuple[int, ...]]:
    for size in range(len(items) + 1):
        yield from combinations(items, size)
