"""Which configuration to use, and the most that choosing it could cost."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from harness.analysis.ranking.pairs import Pairs
from harness.analysis.ranking.significance import TIE
from harness.analysis.statistics import ALPHA, MIN_TASKS, Mean
from harness.analysis.user_time import Grid, TaskMinutes

MARGIN_SHARE = 0.05
"""Of the mean time by hand, where margin_minutes is not set."""


def margin_of(minutes: TaskMinutes) -> float:
    return minutes.user.margin_minutes or MARGIN_SHARE * minutes.by_hand


def deciding_costs(minutes: TaskMinutes) -> Grid:
    """Each configuration's cost, as it breaks near ties. With an hourly rate it does not, as the scores hold it."""
    costs = minutes.outcomes.weights.average(minutes.outcomes.cost_usd)
    return np.full_like(costs, np.nan) if minutes.user.hourly_rate_usd else costs


def pick(scores: Grid, costs: Grid, margin: float) -> int:
    """The cheapest within the margin of the first. None is cheaper than one whose cost is unknown, or the reverse."""
    first, *others = np.argsort(scores, kind="stable")
    chosen = first
    for other in others:
        if scores[other] <= scores[first] + margin and costs[other] < costs[chosen] * (1 - TIE):
            chosen = other
    return int(chosen)


@dataclass(frozen=True)
class Choice:
    minutes: TaskMinutes
    """Of the ranked configurations."""
    pairs: Pairs
    harsh: Pairs | None = None
    """The same pairs with errors as failures. A bound must hold either way."""
    dropped: Sequence[str] = ()
    is_exact: bool = False
    """The numbers were given, and have no sampling error."""

    @cached_property
    def margin(self) -> float:
        return margin_of(self.minutes)

    @cached_property
    def config(self) -> str:
        return self.minutes.outcomes.configs[pick(self.minutes.scores, deciding_costs(self.minutes), self.margin)]

    @cached_property
    def bounds(self) -> dict[str, float]:
        """For each other configuration that may be the best, the most that the chosen one could trail it by.

        This is multiple comparisons with the best. Whichever is truly best, the k - 1 bounds on its lead over the
        others hold together 95% of the time, so they hold for a choice that was made from the same data.
        """
        covered = self._covered
        may_be_best = [one for one in covered if all(self._most(other, one) >= 0 for other in covered if other != one)]
        return {name: self._most(self.config, name) for name in may_be_best or covered if name != self.config}

    @cached_property
    def regret(self) -> float:
        return max([0, *self.bounds.values()])

    @cached_property
    def rivals(self) -> list[str]:
        """Those that the choice is not settled against."""
        if self.minutes.outcomes.task_count < MIN_TASKS and not self.is_exact:
            return [name for name in self._covered if name != self.config]
        return [name for name, bound in self.bounds.items() if bound > self.margin + TIE]

    def more_tasks(self) -> dict[str, int] | None:
        """For the choice and each rival, how many would settle it four times in five. None if none would."""
        needed = {}
        for name in self.rivals:
            gap = self._gap(self.pairs, self.config, name)
            if gap.tasks < 2 or not (tasks := gap.tasks_to_show(self.margin - gap.value, 2 * self._alpha)):
                return None
            needed[name] = tasks
        needed[self.config] = max(needed.values(), default=0)
        outcomes = self.pairs.outcomes
        finished = dict(zip(outcomes.configs, outcomes.finished.sum(axis=0), strict=True))
        least = max(MIN_TASKS - self.minutes.outcomes.task_count, 0)
        return {name: max(tasks - int(finished[name]), least) for name, tasks in needed.items()}

    @property
    def has_others(self) -> bool:
        return len(self._covered) > 1

    @cached_property
    def _covered(self) -> list[str]:
        return [*self.minutes.outcomes.configs, *self.dropped]

    @property
    def _alpha(self) -> float:
        return ALPHA / max(len(self._covered) - 1, 1)

    def _most(self, one: str, other: str) -> float:
        """An upper bound on the minutes by which `one` trails `other`."""
        gaps = [self._gap(pairs, one, other) for pairs in (self.pairs, self.harsh) if pairs]
        return max(gap.value + (0 if self.is_exact else gap.reach(self._alpha)) for gap in gaps)

    @staticmethod
    def _gap(pairs: Pairs, one: str, other: str) -> Mean:
        if reverse := pairs.gaps.get((other, one)):
            return replace(reverse, value=-reverse.value)
        return pairs.gaps.get((one, other), Mean(math.inf, 0, 0))
