"""The user-time model: a task's minutes are a weighted sum of what happened on it.

Every array has a row for each task and a column for each configuration.
"""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from types import CodeType
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from harness.analysis.sampling import Sampling, Weights, task_of
from harness.analysis.statistics import Mean
from harness.config import User

Grid = NDArray[np.float64]
Rows = slice | NDArray[np.intp]
Part = Literal["prompting", "waiting", "reviewing", "fixing", "money"]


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
    earlier_admitted: Grid
    """Attempts before the last that were admitted failures. The other earlier ones count in the next two."""
    rereviews: Grid
    """Attempts that looked done, after the first that did."""
    reviewed_then_admitted: Grid
    """The last attempt was an admitted failure, and an earlier one looked done."""
    most_follow_ups: int = 0
    """How many the run allowed."""
    sampling: Sampling | None = None
    """For a run that drew its tasks. `tasks` then has its units."""

    def weights_of(self, rows: NDArray[np.intp]) -> Weights:
        return self.sampling.weights([self.tasks[row] for row in rows]) if self.sampling else Weights()

    @cached_property
    def weights(self) -> Weights:
        return self.sampling.weights(self.tasks) if self.sampling else Weights()

    def average(self, values: Grid) -> float:
        """Of one value for each task."""
        return float(self.weights.average(values).item())

    @property
    def task_count(self) -> int:
        return len(set(map(task_of, self.tasks)) if self.sampling else self.tasks)

    def has_task_of(self, table: pd.DataFrame) -> "pd.Series[bool]":
        return (self.sampling.units(table) if self.sampling else table.task).isin(self.tasks)

    @cached_property
    def follow_ups(self) -> Grid:
        return self.earlier_admitted + self.rereviews + self.reviewed_then_admitted

    def if_solved(self) -> "TaskOutcomes":
        """Had every last attempt passed, in the same time."""
        none = np.zeros_like(self.solved)
        return replace(self, solved=none + 1, admitted=none, admitted_untouched=none, silent_untouched=none)

    @cached_property
    def silent(self) -> Grid:
        return np.maximum(1 - self.solved - self.admitted, 0)

    @classmethod
    def of(cls, table: pd.DataFrame, sampling: Sampling | None = None) -> "TaskOutcomes | None":
        """On the tasks that every configuration has; None if there are none. An `error` row is a silent failure."""
        outcomes = cls.on_every_task(table, sampling)
        return outcomes.common_to(outcomes.configs)

    @classmethod
    def on_every_task(cls, table: pd.DataFrame, sampling: Sampling | None = None) -> "TaskOutcomes":
        """With NaN wherever a configuration lacks a task."""
        table = table.assign(task=sampling.units(table)) if sampling else table
        solved, admitted = table.outcome == "solved", table.outcome == "admitted"
        earlier_silent = table.follow_ups - table.earlier_admitted
        reviewed_then_admitted = admitted & (earlier_silent > 0)
        columns = table[["task", "config", "wait_seconds", "retry_seconds", "faulty_calls", "cost_usd"]].assign(
            solved=solved,
            admitted=admitted,
            admitted_untouched=admitted & table.changed_nothing,
            silent_untouched=~solved & ~admitted & table.changed_nothing,
            earlier_admitted=table.earlier_admitted,
            rereviews=earlier_silent - reviewed_then_admitted,
            reviewed_then_admitted=reviewed_then_admitted,
            uncosted=table.cost_usd.isna(),
        )
        means = columns.groupby(["task", "config"]).mean().astype(float)
        configs, tasks = sorted(means.index.unique("config")), sorted(means.index.unique("task"))
        every = means.reindex(pd.MultiIndex.from_product([tasks, configs]))
        grids = {str(name): every[name].to_numpy().reshape(len(tasks), len(configs)) for name in every.columns}
        # One trial with an unknown cost makes the task's cost unknown.
        grids["cost_usd"] = np.where(grids.pop("uncosted") > 0, np.nan, grids["cost_usd"])
        hand = table.groupby("task").hand_minutes.mean().loc[tasks].to_numpy()[:, None]
        return cls(configs, tasks, hand, **grids, most_follow_ups=int(table.most_follow_ups.max()), sampling=sampling)

    @cached_property
    def finished(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.solved)

    def common_to(self, names: Collection[str]) -> "TaskOutcomes | None":
        """Of these configurations, on the tasks that they all have; None if there are none."""
        columns = [column for column, name in enumerate(self.configs) if name in names]
        rows = np.flatnonzero(self.finished[:, columns].all(axis=1))
        if not columns or not len(rows):
            return None
        grids = {
            field.name: getattr(self, field.name)[rows][:, columns]
            for field in fields(self)
            if field.name not in ("configs", "tasks", "hand_minutes", "most_follow_ups", "sampling")
        }
        configs, tasks = [self.configs[column] for column in columns], [self.tasks[row] for row in rows]
        return replace(self, configs=configs, tasks=tasks, hand_minutes=self.hand_minutes[rows], **grids)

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

    @cached_property
    def has_costs(self) -> bool:
        return not np.isnan(self.cost_usd).any()

    @property
    def known_cost_usd(self) -> Grid:
        """If any cost is unknown, none is counted."""
        return self.cost_usd if self.has_costs else np.zeros_like(self.cost_usd)


class Term(NamedTuple):
    """One addend of a task's minutes: an amount that was measured, times a weight that the user assumes."""

    name: str
    part: Part
    weight: str
    """An expression in the [user] keys. It may use only + - * / and max, so that it is JavaScript as well."""
    amount: Callable[[TaskOutcomes], Grid]
    times_hand: bool = False
    """Whether it is also multiplied by the task's minutes by hand."""


# A failure that changed no file costs at least a full redo, as there is no work to build on. An admitted failure costs
# at least a review in all, or giving up would be cheaper than succeeding.
# fmt: off
TAKE_OVER_TERMS = (
    Term("silent, edited", "fixing", "fix_share", lambda o: o.silent - o.silent_untouched, times_hand=True),
    Term("silent, untouched", "fixing", "max(fix_share, 1)", lambda o: o.silent_untouched, times_hand=True),
    Term("admitted, edited", "fixing", "max(fix_share, review_share - triage_share)",
         lambda o: o.admitted - o.admitted_untouched, times_hand=True),
    Term("admitted, untouched", "fixing", "max(fix_share, 1, review_share - triage_share)",
         lambda o: o.admitted_untouched, times_hand=True),
    Term("escapes", "fixing", "escape_minutes", lambda o: o.silent),
)
# What the attempts before the last one add, apart from their waits, faulty calls and cost.
FOLLOW_UP_TERMS = (
    Term("follow-ups", "fixing", "follow_up_minutes", lambda o: o.follow_ups),
    Term("earlier triage", "reviewing", "triage_share", lambda o: o.earlier_admitted, times_hand=True),
    Term("earlier review", "reviewing", "review_share", lambda o: o.reviewed_then_admitted, times_hand=True),
    Term("rereviews", "reviewing", "rereview_share", lambda o: o.rereviews, times_hand=True),
)
TERMS = (
    Term("prompt", "prompting", "prompt_minutes", lambda o: np.ones_like(o.solved)),
    Term("wait", "waiting", "attention * wait_scale / 60", lambda o: o.known_wait_seconds),
    Term("retries", "waiting", "count_retries * attention * wait_scale / 60", lambda o: o.retry_seconds),
    Term("review", "reviewing", "review_share", lambda o: 1 - o.admitted, times_hand=True),
    Term("triage", "reviewing", "triage_share", lambda o: o.admitted, times_hand=True),
    *TAKE_OVER_TERMS,
    Term("faulty calls", "fixing", "bad_call_seconds / 60", lambda o: o.faulty_calls),
    Term("cost", "money", "cost_scale * 60 / hourly_rate_usd", lambda o: o.known_cost_usd),
    *FOLLOW_UP_TERMS,
)
# fmt: on

HAND_TERMS: dict[str, Callable[[TaskOutcomes], Grid]] = {
    "hand_scale": lambda o: np.where(np.isnan(o.hand_minutes), 0, o.hand_minutes),
    "hand_scale * hand_minutes": lambda o: np.isnan(o.hand_minutes).astype(float),
}
"""A task's minutes by hand, as weights and amounts: its own estimate, or the user's if it has none."""

FAILURE_SHARE = "fix_share + most_follow_ups * rereview_share"
FAILURE_MINUTES = "escape_minutes + most_follow_ups * follow_up_minutes"
"""A silent failure that outlasts every follow-up costs this share of the minutes by hand, and these minutes more."""

BENDS = {
    "fix_share": ("1", "review_share - triage_share"),
    "review_share": ("triage_share + fix_share", "triage_share + max(fix_share, 1)"),
    "triage_share": ("review_share - fix_share", "review_share - max(fix_share, 1)"),
}
"""The values of a key at which a `max` in TERMS changes sides. Between them, minutes are linear in that key."""

POOLED_PARTS = ("reviewing", "fixing")
"""The parts that configurations share when their outcomes are pooled."""


@cache
def _compiled(expression: str) -> CodeType:
    return compile(expression, "<weight>", "eval")


def floored_mean(
    minutes: Grid, solved: Grid, failure_costs: Grid, sizes_vary: bool, weights: Weights, tests: int = 1
) -> Mean:
    """The mean of minutes that depend on `solved`, with two floors on its variance.

    Failures are rare and cluster by task, so a small run can show none of the variance that they cause. And where
    tasks differ in size, the failures that it met may by luck be on the small ones. Drawing by size evens that out.
    """
    floor = 2 * float(weights.average(failure_costs).item()) ** 2
    if weights.each is not None or not sizes_vary:
        return weights.mean(minutes, floor, tests)
    return Mean.of(minutes, floor, tests, Mean.of(solved).variance * float(np.mean(failure_costs**2)))


def mean_of_known(values: Grid, axis: int) -> Grid:
    """Zero where none is known, which is on a task that nothing reads."""
    return np.asarray(np.nansum(values, axis=axis) / np.maximum((~np.isnan(values)).sum(axis=axis), 1))


@dataclass(frozen=True)
class TaskMinutes:
    """What those outcomes cost this user."""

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

    def evaluate(self, expression: str) -> float:
        """`expression` is one from the tables above, and never comes from a user or a run."""
        return float(eval(_compiled(expression), {"__builtins__": {"max": max}}, self._assumptions))

    @cached_property
    def _assumptions(self) -> dict[str, object]:
        # With no hourly rate, money weighs nothing, as it would at an infinite rate.
        user = self.user
        return {
            **vars(user),
            "hourly_rate_usd": user.hourly_rate_usd or math.inf,
            "cost_scale": user.cost_factor,
            "most_follow_ups": self.outcomes.most_follow_ups,
        }

    def sum_of(self, terms: Iterable[Term]) -> Grid:
        """Never pooled."""
        minutes = np.zeros(self.outcomes.solved.shape)
        for term in terms:
            if weight := self.evaluate(term.weight):
                size = self.hand if term.times_hand else 1
                minutes += weight * size * term.amount(self.outcomes)
        return minutes

    def part(self, part: Part) -> Grid:
        minutes = self.sum_of(term for term in TERMS if term.part == part)
        return self.pooled(minutes) if part in POOLED_PARTS else minutes

    def pooled(self, grid: Grid) -> Grid:
        """A copy in which the members of each group have the group's mean."""
        pooled = grid.copy()
        for group in self.groups:
            columns = [self.column(name) for name in group]
            pooled[:, columns] = mean_of_known(grid[:, columns], axis=1)[:, None]
        return pooled

    @cached_property
    def hand(self) -> Grid:
        return np.asarray(sum(self.evaluate(weight) * amount(self.outcomes) for weight, amount in HAND_TERMS.items()))

    @property
    def by_hand(self) -> float:
        return self.outcomes.average(self.hand)

    @property
    def sizes_vary(self) -> bool:
        return bool(np.ptp(self.hand) > 1e-9)

    @cached_property
    def failure_costs(self) -> Grid:
        """The extra minutes of a silent failure on each task."""
        return self.evaluate(FAILURE_SHARE) * self.hand + self.evaluate(FAILURE_MINUTES)

    @property
    def failure_minutes(self) -> float:
        return self.outcomes.average(self.failure_costs)

    def mean(self, minutes: Grid, solved: Grid, rows: Rows = slice(None), tests: int = 1) -> Mean:
        weights = self.outcomes.weights if isinstance(rows, slice) else self.outcomes.weights_of(rows)
        return floored_mean(minutes[rows], solved[rows], self.failure_costs[rows], self.sizes_vary, weights, tests)

    @cached_property
    def wait(self) -> Grid:
        """The whole wait, of which the user loses only `waiting`."""
        return self.with_values(attention=1).waiting

    @cached_property
    def waiting(self) -> Grid:
        return self.part("waiting")

    @cached_property
    def reviewing(self) -> Grid:
        return self.part("reviewing")

    @cached_property
    def fixing(self) -> Grid:
        return self.part("fixing")

    @cached_property
    def mistakes(self) -> Grid:
        return self.reviewing + self.fixing

    @cached_property
    def following_up(self) -> Grid:
        return self.sum_of(FOLLOW_UP_TERMS)

    @cached_property
    def total(self) -> Grid:
        return self.part("prompting") + self.waiting + self.mistakes

    @property
    def has_costs(self) -> bool:
        return self.outcomes.has_costs

    @cached_property
    def cost_usd(self) -> Grid:
        """At the size of the user's own work."""
        return self.user.cost_factor * self.outcomes.cost_usd

    @cached_property
    def money(self) -> Grid:
        return self.part("money")

    def knots(self, key: str) -> list[float]:
        """Values of one assumption, between and beyond which minutes are a straight line."""
        bends = [self.evaluate(bend) for bend in BENDS.get(key, ())]
        knots = sorted({0, 1, *(bend for bend in bends if bend > 0)})
        return [*knots, knots[-1] + 1]

    @cached_property
    def ranked_by_fix_share(self) -> dict[float, Grid]:
        return {knot: self.with_values(fix_share=knot).ranked for knot in self.knots("fix_share")}

    @cached_property
    def ranked(self) -> Grid:
        """The total, plus the cost as minutes."""
        return self.total + self.money

    @property
    def scores(self) -> Grid:
        """One for each configuration."""
        return self.outcomes.weights.average(self.ranked)

    @property
    def first(self) -> str:
        return self.outcomes.configs[int(self.scores.argmin())]
