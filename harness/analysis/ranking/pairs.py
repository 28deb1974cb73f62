"""Each pair of configurations on its own terms, so that a third one's trouble cannot reach it.

A pair has the tasks that both finished. It counts waiting if both have times, and money if both have costs.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from harness.analysis.sampling import Weights
from harness.analysis.statistics import ALPHA, Mean
from harness.analysis.user_time import Grid, TaskMinutes, TaskOutcomes, floored_mean
from harness.config import Config, User

Names = tuple[str, str]
"""A configuration, and the one that it is set against."""
Group = tuple[str, ...]
Trouble = Literal["incomplete", "unranked", "untimed", "unpriced"]


def declared_groups(config: Config, names: Sequence[str]) -> list[Group]:
    """Those among `names` that same_model_as joins, directly or through another."""
    groups = [{name} for name in config.configs]
    for name, endpoint in config.configs.items():
        joined = [group for group in groups if group & {name, endpoint.same_model_as}]
        groups = [group for group in groups if group not in joined] + [set().union(*joined)]
    return [tuple(members) for group in groups if len(members := sorted(group & set(names))) > 1]


@dataclass(frozen=True)
class Pair:
    config: str
    against: str
    minutes: TaskMinutes
    """Of every configuration and task. Only this pair's columns and `rows` mean anything."""
    rows: NDArray[np.intp]

    @cached_property
    def weights(self) -> Weights:
        return self.minutes.outcomes.weights_of(self.rows)

    def difference(self, grid: Grid) -> Grid:
        """For each task. Any weights are in the values, so their plain mean and variance are the right ones."""
        return self.weights.spread(self._unweighted(grid))

    def _unweighted(self, grid: Grid) -> Grid:
        return self.minutes.difference(grid, self.config, self.against)[self.rows]

    def is_within(self, groups: Sequence[Sequence[str]]) -> bool:
        return any(self.config in group and self.against in group for group in groups)

    @property
    def is_pooled(self) -> bool:
        return self.is_within(self.minutes.groups)

    @cached_property
    def failure_costs(self) -> Grid:
        return self.minutes.failure_costs[self.rows]

    @cached_property
    def solved(self) -> Grid:
        return self.difference(self.minutes.outcomes.solved)

    @cached_property
    def _sizes_vary(self) -> bool:
        return bool(np.ptp(self.minutes.hand[self.rows]) > 1e-9)

    def gap(self, grid: Grid) -> Mean:
        # A declared pair is tested on its outcomes and then on its waiting, so alpha is split between two tests.
        tests = 2 if self.is_within([*self.minutes.groups, *self.minutes.refuted]) else 1
        if self.is_pooled:
            return Mean.of(self.difference(grid), 0, tests)
        return floored_mean(
            self._unweighted(grid), self.solved, self.failure_costs, self._sizes_vary, self.weights, tests
        )


@dataclass(frozen=True)
class Pairs:
    outcomes: TaskOutcomes
    """On every task that any configuration finished."""
    user: User
    order: Sequence[str]
    declared: Sequence[Group] = ()
    incomplete: Set[str] = frozenset()
    unranked: Set[str] = frozenset()
    measured: "Pairs | None" = None
    """Where `outcomes` counts errors as failures, the pairs as they were measured."""
    _minutes: dict[object, TaskMinutes] = field(default_factory=dict, init=False)
    _refuted: dict[Group, bool] = field(default_factory=dict, init=False)

    @cached_property
    def names(self) -> list[Names]:
        """Each configuration against each one before it in `order`, if they share a task."""
        present = [name for name in self.order if name in self.outcomes.configs]
        return [(config, against) for against, config in combinations(present, 2) if len(self._rows(config, against))]

    @cached_property
    def each(self) -> dict[Names, Pair]:
        return {names: self.pair(*names) for names in self.names}

    @cached_property
    def gaps(self) -> dict[Names, Mean]:
        """In ranked minutes."""
        return {names: pair.gap(pair.minutes.ranked) for names, pair in self.each.items()}

    @cached_property
    def troubles(self) -> dict[str, frozenset[Trouble]]:
        outcomes = self.outcomes
        unpriced = (np.isnan(outcomes.cost_usd) & outcomes.finished).any(axis=0)
        having: dict[Trouble, Set[str]] = {
            "incomplete": self.incomplete,
            "unranked": self.unranked,
            "untimed": {outcomes.configs[column] for column in np.flatnonzero(self._untimed)},
            "unpriced": {outcomes.configs[column] for column in np.flatnonzero(unpriced)},
        }
        return {name: frozenset(kind for kind in having if name in having[kind]) for name in outcomes.configs}

    def pair(self, config: str, against: str, pooling: bool = True) -> Pair:
        rows, columns = self._rows(config, against), [self._column[config], self._column[against]]
        is_timed = not self._untimed[columns].any()
        is_priced = not np.isnan(self.outcomes.cost_usd[:, columns][rows]).any()
        groups = self.groups_for(config, against) if pooling else ()
        if (key := (is_timed, is_priced, groups)) not in self._minutes:
            # The unknowns that become zeros are outside this pair. Left in, they would stop its own from counting.
            outcomes = self.outcomes
            if is_timed:
                outcomes = replace(outcomes, wait_seconds=np.where(self._untimed, 0, outcomes.wait_seconds))
            if is_priced:
                outcomes = replace(outcomes, cost_usd=np.nan_to_num(outcomes.cost_usd))
            self._minutes[key] = self.with_pooling(TaskMinutes(outcomes, self.user), groups)
        return Pair(config, against, self._minutes[key], rows)

    def groups_for(self, *names: str) -> tuple[Group, ...]:
        """The declared groups. An incomplete configuration is a member only in its own pairs."""
        groups = (
            tuple(name for name in group if name in names or name not in self.incomplete) for group in self.declared
        )
        return tuple(group for group in groups if len(group) > 1)

    def with_pooling(self, minutes: TaskMinutes, groups: Sequence[Group]) -> TaskMinutes:
        """Pool these groups, unless their outcomes say otherwise."""
        refuted = [group for group in groups if self.is_refuted(group)]
        return replace(minutes, groups=[group for group in groups if group not in refuted], refuted=refuted)

    def is_refuted(self, group: Group) -> bool:
        # Pooling would share one side's errors with the other, so with errors as failures it must pass both tests.
        if self.measured and self.measured.is_refuted(group):
            return True
        if group not in self._refuted:
            self._refuted[group] = self.solved_differs(group) or any(
                _differs(pair.difference(pair.minutes.mistakes)) for pair in self._within(group)
            )
        return self._refuted[group]

    def solved_differs(self, group: Group) -> bool:
        return any(_differs(pair.solved) for pair in self._within(group))

    def _within(self, group: Group) -> list[Pair]:
        sharing = (self.measured or self).names
        return [self.pair(*names, pooling=False) for names in sharing if names[0] in group and names[1] in group]

    def _rows(self, config: str, against: str) -> NDArray[np.intp]:
        finished = self.outcomes.finished
        return np.flatnonzero(finished[:, self._column[config]] & finished[:, self._column[against]])

    @cached_property
    def _column(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.outcomes.configs)}

    @cached_property
    def _untimed(self) -> NDArray[np.bool_]:
        if self.measured:
            return self.measured._untimed
        return np.asarray(np.isnan(self.outcomes.wait_seconds).all(axis=0))


def _differs(differences: Grid) -> bool:
    """The variance has no floor here, since dropping the assumption too readily only loses precision."""
    return Mean.of(differences).p_different() < ALPHA
