"""The means and covariances from which a ranking can be worked out again under any [user] values.

Minutes are weights times amounts, and only the weights depend on the user. So the mean of a sample's minutes is
`w . mean` and their variance is `w' covariance w`, whatever the number of tasks. report/page/static/evaluate.js reads
what is built here.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from harness.analysis.episode_table import EpisodeTable
from harness.analysis.ranking import errors_as_failures
from harness.analysis.ranking.pairs import Group, Names, Pairs, Trouble
from harness.analysis.ranking.recommendation import MARGIN_SHARE
from harness.analysis.sampling import Weights
from harness.analysis.statistics import ALPHA, MIN_TASKS, Mean, quantiles
from harness.analysis.user_time import (
    HAND_TERMS,
    POOLED_PARTS,
    TERMS,
    Grid,
    Part,
    TaskMinutes,
    TaskOutcomes,
    mean_of_known,
)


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


@dataclass(frozen=True)
class Sample:
    """One configuration's amounts, or the difference between two configurations'."""

    names: list[str]
    task_set: int
    """A place in `Model.task_sets`."""
    solved_variance: float
    groups: list[int]
    """The places in `Model.groups` of those that it may be pooled in."""
    moments: dict[str, Moments]
    """For each way to pool: the key has the places in `Model.groups` of this sample's pooled groups, as in "0,2"."""


@dataclass(frozen=True)
class Samples:
    pairs: list[Sample]
    """In the order of the summary's comparisons."""
    solved_differs: list[bool]
    """For each group, whether its solve rates refute it. The test on its minutes depends on the user."""


@dataclass(frozen=True)
class Model:
    min_tasks: int
    most_follow_ups: int
    floor_scale: float
    order: list[str]
    """The baseline, then the others as the config has them."""
    groups: list[Group]
    """The configurations that same_model_as declares alike. A group may be here with and without an incomplete one."""
    troubles: dict[str, list[Trouble]]
    critical: dict[str, list[float]]
    """For each number of tasks above 1, the two-sided critical values of t at ALPHA, ALPHA / 2, ALPHA / 3 and so on."""
    critical_for_regret: dict[str, list[float]]
    """Likewise the one-sided values of recommendation.Choice: for a pair, and for one that same_model_as declares."""
    margin_share: float
    task_sets: list[TaskSet]
    """The first is the ranking's."""
    configs: list[Sample]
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


def model_of(minutes: TaskMinutes, pairs: Pairs, episodes: EpisodeTable | None, dropped: int) -> Model:
    harsh = errors_as_failures(pairs, episodes) if episodes else None
    sampler, every_row = _Sampler(), np.arange(len(minutes.outcomes.tasks))
    declared = [tuple(group) for group in (*minutes.groups, *minutes.refuted)]
    configs = [sampler.sample([name], minutes.outcomes, every_row, declared) for name in minutes.outcomes.configs]
    measured = sampler.samples(pairs, pairs.names)
    with_errors = sampler.samples(harsh, pairs.names) if harsh else None
    # Holm's first step divides alpha by the number of pairs, and a declared pair halves it again.
    divisors = np.arange(1, max(len(pairs.names), 1) * (2 if sampler.groups else 1) + 1)
    counts = sorted({task_set.tasks for task_set in sampler.task_sets} - {1})
    regret_alpha = ALPHA / max(len(configs) + dropped - 1, 1) / np.array([1, 2])
    return Model(
        min_tasks=MIN_TASKS,
        most_follow_ups=minutes.outcomes.most_follow_ups,
        floor_scale=minutes.outcomes.weights.floor_scale,
        order=list(pairs.order),
        groups=sampler.groups,
        troubles={name: sorted(troubles) for name, troubles in pairs.troubles.items()},
        critical={str(tasks): quantiles(1 - ALPHA / divisors / 2, tasks) for tasks in counts},
        critical_for_regret={str(tasks): quantiles(1 - regret_alpha, tasks) for tasks in counts},
        margin_share=MARGIN_SHARE,
        task_sets=sampler.task_sets,
        configs=configs,
        measured=measured,
        errors_as_failures=with_errors,
    )


@dataclass
class _Sampler:
    """Builds samples, and numbers the groups and the task sets that they refer to."""

    groups: list[Group] = field(default_factory=list)
    task_sets: list[TaskSet] = field(default_factory=list)
    _task_set_places: dict[bytes, int] = field(default_factory=dict)
    _columns: dict[int, tuple[Grid, dict[str, Grid]]] = field(default_factory=dict)
    """By the id of a TaskOutcomes, which the ranking keeps alive."""

    def samples(self, pairs: Pairs, names: list[Names]) -> Samples:
        found = []
        for both in names:
            pair = pairs.pair(*both, pooling=False)
            found.append(self.sample(both, pair.minutes.outcomes, pair.rows, pairs.groups_for(*both)))
        return Samples(found, [pairs.solved_differs(group) for group in self.groups])

    def sample(
        self, names: Sequence[str], outcomes: TaskOutcomes, rows: NDArray[np.intp], declared: Sequence[Group]
    ) -> Sample:
        if id(outcomes) not in self._columns:
            self._columns[id(outcomes)] = (
                np.hstack([size(outcomes) for size in HAND_TERMS.values()]),
                amounts_of(outcomes),
            )
        hands, amounts = self._columns[id(outcomes)]
        own_groups = [group for group in declared if not set(group).isdisjoint(names)]
        self.groups += [group for group in own_groups if group not in self.groups]
        places = sorted(map(self.groups.index, own_groups))
        moments, weights = {}, outcomes.weights_of(rows)
        for chosen in _subsets(places):
            sides = [_pooled(amounts, name, [self.groups[at] for at in chosen])[rows] for name in names]
            moments[",".join(map(str, chosen))] = _moments(weights.spread(_first_minus_second(sides)))
        solved = _first_minus_second([outcomes.solved[rows, outcomes.configs.index(name)] for name in names])
        solved_variance = 0 if outcomes.sampling else Mean.of(solved).variance  # as in `floored_mean`
        return Sample(list(names), self._task_set(hands[rows], weights), solved_variance, places, moments)

    def _task_set(self, hands: Grid, weights: Weights) -> int:
        weighted = weights.spread(hands)
        place = self._task_set_places.setdefault(weighted.tobytes(), len(self.task_sets))
        if place == len(self.task_sets):
            # In sorted order: the tasks with no estimate, then those with one from the smallest to the largest.
            distinct = hands[np.unique(hands[:, 0], return_index=True)[1]].tolist()
            self.task_sets.append(TaskSet(len(hands), _moments(weighted), [*distinct[:2], distinct[-1]]))
        return place


def amounts_of(outcomes: TaskOutcomes) -> dict[str, Grid]:
    """For each configuration, a row for each task, with the columns of `column_weights`."""
    grids = []
    for term in TERMS:
        amount = term.amount(outcomes)
        if term.times_hand:
            grids += [amount * size(outcomes) for size in HAND_TERMS.values()]
        else:
            grids.append(amount)
    return {name: np.column_stack([grid[:, at] for grid in grids]) for at, name in enumerate(outcomes.configs)}


def _pooled(amounts: dict[str, Grid], name: str, groups: list[Group]) -> Grid:
    if not (members := next((group for group in groups if name in group), None)):
        return amounts[name]
    is_shared = [part in POOLED_PARTS for part, _ in column_weights()]
    return np.where(is_shared, mean_of_known(np.array([amounts[member] for member in members]), axis=0), amounts[name])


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
