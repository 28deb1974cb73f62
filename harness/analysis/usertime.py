"""The user-time model: what each episode costs a person, averaged within each task."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from harness.config import User


def episode_minutes(table: pd.DataFrame, user: User) -> pd.DataFrame:
    """An `error` row, where the caller has left one in, counts as a silent failure."""
    hand = table.hand_minutes.fillna(user.hand_minutes) * user.hand_scale
    solved, admitted = table.outcome == "solved", table.outcome == "admitted"
    silent = ~(solved | admitted)
    wait = (table.wait_seconds + user.count_retries * table.retry_seconds) / 60 * user.wait_scale
    # With no work to build on, fixing is a full redo.
    fix_share = np.where(table.changed_nothing, max(user.fix_share, 1), user.fix_share)
    fixing = ~solved * fix_share * hand + silent * user.escape_minutes
    return pd.DataFrame(
        {
            "config": table.config,
            "task": table.task,
            "hand": hand,
            "wait": wait,
            "retry": table.retry_seconds / 60,
            "waiting": user.attention * wait,
            "reviewing": np.where(admitted, user.triage_share, user.review_share) * hand,
            "fixing": fixing + user.bad_call_seconds / 60 * table.faulty_calls,
            "solved": solved,
            "silent": silent,
            "admitted": admitted,
            "cost": table.cost_usd,
        }
    )


@dataclass(frozen=True)
class TaskMeans:
    """Each frame has a row for each common task and a column for each configuration."""

    frames: dict[str, pd.DataFrame]
    user: User

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self.frames[name]

    @property
    def tasks(self) -> "pd.Index[str]":
        return self["hand"].index

    @property
    def configs(self) -> list[str]:
        return list(self["hand"].columns)

    @property
    def by_hand(self) -> float:
        return float(self["hand"].to_numpy().mean())

    @property
    def failure_minutes(self) -> float:
        """The mean extra minutes of a silent failure."""
        return self.user.fix_share * self.by_hand + self.user.escape_minutes

    @property
    def mistakes(self) -> pd.DataFrame:
        return self["reviewing"] + self["fixing"]

    @property
    def minutes(self) -> pd.DataFrame:
        return self.user.prompt_minutes + self["waiting"] + self.mistakes

    @property
    def counts_money(self) -> bool:
        return self.user.hourly_rate_usd is not None and not self["cost"].isna().to_numpy().any()

    @property
    def ranked(self) -> pd.DataFrame:
        rate = self.user.hourly_rate_usd
        return self.minutes + 60 * self["cost"] / rate if rate and self.counts_money else self.minutes

    def pooled(self, groups: list[list[str]]) -> "TaskMeans":
        frames = {**self.frames, "reviewing": self["reviewing"].copy(), "fixing": self["fixing"].copy()}
        for name in ("reviewing", "fixing"):
            for group in groups:
                frames[name][group] = np.repeat(self[name][group].mean(axis=1).to_numpy()[:, None], len(group), axis=1)
        return TaskMeans(frames, self.user)


def task_means(table: pd.DataFrame, user: User) -> TaskMeans | None:
    """None where the configurations have no task in common."""
    if table.empty:
        return None
    # One unknown cost makes the mean unknown.
    wide = episode_minutes(table, user).groupby(["task", "config"]).mean(skipna=False).unstack("config")
    assert isinstance(wide, pd.DataFrame)
    common = wide[pd.DataFrame(wide["hand"]).notna().all(axis=1)].astype(float)
    names = common.columns.get_level_values(0).unique()
    return TaskMeans({name: pd.DataFrame(common[name]) for name in names}, user) if len(common) else None
