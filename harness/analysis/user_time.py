"""The user-time model. Every array has a row for each task and a column for each configuration."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from harness.analysis.statistics import Mean
from harness.config import User

Grid = NDArray[np.float64]
Rows = slice | NDArray[np.intp]


@dataclass(frozen=True)
class TaskOutcomes:
    """What happened, averaged over each task's trials. NaN is unknown."""

    configs: list[str]
    tasks: list[str]
    hand_minutes: Grid
    """One column."""
    wait_seconds: Grid
    retry_seconds: Grid
    faulty_calls: Grid
    cost_usd: Grid
    solved: Grid
    admitted: Grid
    admitted_untouched: Grid
    """Admitted failures that changed no file. They are part of `admitted`."""
    silent_untouched: Grid

    @property
    def silent(self) -> Grid:
        return np.maximum(1 - self.solved - self.admitted, 0)

    @classmethod
    def of(cls, table: pd.DataFrame) -> "TaskOutcomes | None":
        """On the tasks that every configuration has; None if there are none. An `error` row is a silent failure."""
        solved, admitted = table.outcome == "solved", table.outcome == "admitted"
        columns = table[["task", "config", "wait_seconds", "retry_seconds", "faulty_calls", "cost_usd"]].assign(
            solved=solved,
            admitted=admitted,
            admitted_untouched=admitted & table.changed_nothing,
            silent_untouched=~solved & ~admitted & table.changed_nothing,
            uncosted=table.cost_usd.isna(),
        )
        minutes = columns.groupby(["task", "config"]).mean().astype(float)
        configs, counts = sorted(set(minutes.index.unique("config"))), minutes.groupby("task").size()
        tasks = counts.index[counts == len(configs)]
        if not len(tasks):
            return None
        common = minutes[minutes.index.get_level_values("task").isin(tasks)]
        grids = {str(name): common[name].to_numpy().reshape(len(tasks), len(configs)) for name in common.columns}
        grids["cost_usd"] = np.where(grids.pop("uncosted") > 0, np.nan, grids["cost_usd"])  # no mean hides a gap
        hand = table.groupby("task").hand_minutes.mean().loc[tasks].to_numpy()[:, None]
        return cls(configs, list(tasks), hand, **grids)

    @cached_property
    def known_wait_seconds(self) -> Grid:
        """A task with no time takes its configuration's mean. If one has no time at all, none is counted for any."""
        missing = np.isnan(self.wait_seconds)
        if missing.all(axis=0).any():
            return np.zeros_like(self.wait_seconds)
        return np.where(missing, np.nanmean(self.wait_seconds, axis=0), self.wait_seconds)

    @property
    def has_waits(self) -> bool:
        return not np.isnan(self.wait_seconds).all(axis=0).any()


@dataclass(frozen=True)
class TaskMinutes:
    """What those facts cost this user."""

    outcomes: TaskOutcomes
    user: User
    groups: Sequence[Sequence[str]] = ()
    """Configurations whose outcomes are pooled."""
    refuted: Sequence[Sequence[str]] = ()
    """Those that were declared alike, but whose outcomes say otherwise."""

    def column(self, name: str) -> int:
        return self.outcomes.configs.index(name)

    def difference(self, grid: Grid, config: str, against: str) -> Grid:
        return grid[:, self.column(config)] - grid[:, self.column(against)]

    def with_values(self, **values: object) -> "TaskMinutes":
        return replace(self, user=self.user.model_copy(update=values))

    @cached_property
    def hand(self) -> Grid:
        return np.nan_to_num(self.outcomes.hand_minutes, nan=self.user.hand_minutes) * self.user.hand_scale

    @property
    def by_hand(self) -> float:
        return float(self.hand.mean())

    @property
    def sizes_vary(self) -> bool:
        return bool(np.ptp(self.hand) > 1e-9)

    @cached_property
    def failure_costs(self) -> Grid:
        """The extra minutes of a silent failure on each task."""
        return self.user.fix_share * self.hand + self.user.escape_minutes

    @property
    def failure_minutes(self) -> float:
        return float(self.failure_costs.mean())

    def mean(self, minutes: Grid, solved: Grid, rows: Rows = slice(None), looks: int = 1) -> Mean:
        """Of minutes that depend on `solved`, with room for the failures that a small run did not meet.

        Failures are rare and cluster by task, so a run can show none of the variance that they cause. And where tasks
        differ in size, those that it met may by luck be on the small ones.
        """
        costs = self.failure_costs[rows]
        as_if_typical = Mean.of(solved[rows]).variance * float(np.mean(costs**2)) if self.sizes_vary else 0
        return Mean.of(minutes[rows], 2 * float(costs.mean()) ** 2, looks, as_if_typical)

    @cached_property
    def wait(self) -> Grid:
        seconds = self.outcomes.known_wait_seconds + self.user.count_retries * self.outcomes.retry_seconds
        return seconds / 60 * self.user.wait_scale

    @property
    def waiting(self) -> Grid:
        return self.user.attention * self.wait

    @cached_property
    def reviewing(self) -> Grid:
        user, admitted = self.user, self.outcomes.admitted
        return self._pooled((user.review_share * (1 - admitted) + user.triage_share * admitted) * self.hand)

    @cached_property
    def fixing(self) -> Grid:
        user, outcomes = self.user, self.outcomes
        redo = max(user.fix_share, 1)  # with no work to build on
        least = user.review_share - user.triage_share  # or giving up would cost less than succeeding
        shares = (
            (outcomes.silent - outcomes.silent_untouched) * user.fix_share
            + outcomes.silent_untouched * redo
            + (outcomes.admitted - outcomes.admitted_untouched) * max(user.fix_share, least)
            + outcomes.admitted_untouched * max(redo, least)
        )
        return self._pooled(
            shares * self.hand
            + outcomes.silent * user.escape_minutes
            + user.bad_call_seconds / 60 * outcomes.faulty_calls
        )

    @property
    def mistakes(self) -> Grid:
        return self.reviewing + self.fixing

    @cached_property
    def total(self) -> Grid:
        return self.user.prompt_minutes + self.waiting + self.mistakes

    @property
    def has_costs(self) -> bool:
        return not np.isnan(self.outcomes.cost_usd).any()

    @cached_property
    def ranked(self) -> Grid:
        rate = self.user.hourly_rate_usd
        return self.total + 60 * self.outcomes.cost_usd / rate if rate and self.has_costs else self.total

    @property
    def scores(self) -> Grid:
        """One for each configuration."""
        return np.asarray(self.ranked.mean(axis=0))

    @property
    def first(self) -> str:
        return self.outcomes.configs[int(self.scores.argmin())]

    def _pooled(self, grid: Grid) -> Grid:
        for group in self.groups:
            columns = list(map(self.column, group))
            grid[:, columns] = grid[:, columns].mean(axis=1, keepdims=True)
        return grid
