"""Each episode's user minutes, and what it counts for in its configuration's figures."""

import numpy as np
import pandas as pd

from harness.analysis.episode_table import WAIT_PARTS, EpisodeTable
from harness.analysis.ranking import choose
from harness.analysis.user_time import Grid, TaskMinutes, TaskOutcomes
from harness.config import User

_LABELS = ["config", "task", "trial", "simulated", "outcome"]
_MINUTES = ["user_minutes", "weight", "own_minutes", "waiting_minutes", "reviewing_minutes", "fixing_minutes"]
_FACTS = ["wait_seconds", *WAIT_PARTS, "retry_seconds", "cost_usd", "follow_ups"]
_COUNTS = ["turns", "calls", "faulty_calls"]
_WORDS = ["end_reason", "error", "agent", "kind", "difficulty"]


def episode_frame(episodes: EpisodeTable, user: User) -> pd.DataFrame:
    """Over a ranked configuration's rows, `weight` times `user_minutes` adds up to its figure in the summary."""
    choice = choose(episodes, user)
    rows = episodes.taken_over(user.max_follow_ups).rows
    frame = rows[_LABELS].astype({"config": "str", "task": "str", "trial": int, "simulated": bool, "outcome": "str"})
    frame["simulated"] |= frame.config.isin(list(filter(episodes.config.is_simulated, episodes.names)))
    frame[_MINUTES] = np.nan
    if len(scored := rows[rows.outcome != "error"]):
        units = episodes.sampling.units(scored) if episodes.sampling else scored.task
        frame[_MINUTES] = _minutes(scored.assign(task=units), user, choice.minutes if choice else None)
    frame["weight"] = frame.weight.fillna(0)
    frame[_FACTS] = rows[_FACTS]
    frame[_COUNTS] = rows[_COUNTS].astype("Int64")
    if episodes.basis == "imported":
        frame.loc[rows.turns == 0, _COUNTS] = pd.NA
    frame[_WORDS] = rows[_WORDS].map(str, na_action="ignore").astype("str")
    return frame.assign(hand_minutes=rows.hand_minutes)


def _minutes(rows: pd.DataFrame, user: User, ranked: TaskMinutes | None) -> pd.DataFrame:
    """`rows` has no errors, and its `task` is the unit that the ranking averages over."""
    waits = rows.wait_seconds
    if ranked and ranked.outcomes.has_waits:
        waits = waits.fillna(_of_each(rows, ranked, ranked.outcomes.known_wait_seconds))
    elif ranked or waits.isna().all():  # the ranking counts nobody's wait
        waits = waits.where(~rows.config.isin(ranked.outcomes.configs if ranked else rows.config), 0)
    # As if each episode were a task of its own.
    alone = rows.assign(
        task=np.arange(len(rows)),
        config="",
        wait_seconds=waits.fillna(0),
        hand_minutes=rows.groupby("task").hand_minutes.transform("mean"),
    )
    own = TaskMinutes(TaskOutcomes.on_every_task(alone), user)
    parts = {"own": own.total, "waiting": own.waiting, "reviewing": own.reviewing, "fixing": own.fixing}
    frame = pd.DataFrame({f"{name}_minutes": grid[:, 0] for name, grid in parts.items()}, rows.index)
    frame["own_minutes"] = frame.own_minutes.where(waits.notna())
    frame["waiting_minutes"] = frame.waiting_minutes.where(rows.wait_seconds.notna() & (waits == rows.wait_seconds))
    frame = frame.assign(user_minutes=frame.own_minutes, weight=0.0)
    if ranked:
        is_pooled = rows.config.isin([name for group in ranked.groups for name in group])
        pooling = _of_each(rows, ranked, ranked.mistakes) - own.mistakes[:, 0]
        frame["user_minutes"] += pooling.where(is_pooled).fillna(0)
        each = ranked.outcomes.weights.each
        shares = np.ones_like(ranked.total) * (1 if each is None else each[:, None]) / len(ranked.outcomes.tasks)
        frame["weight"] = _of_each(rows, ranked, shares) / rows.groupby(["task", "config"]).trial.transform("size")
    return frame[_MINUTES]


def _of_each(rows: pd.DataFrame, ranked: TaskMinutes, grid: Grid) -> "pd.Series[float]":
    """The value for each row's task and configuration. NaN outside the ranking."""
    cells = pd.Series(grid.ravel(), pd.MultiIndex.from_product([ranked.outcomes.tasks, ranked.outcomes.configs]))
    return pd.Series(cells.reindex(pd.MultiIndex.from_frame(rows[["task", "config"]])).to_numpy(), rows.index)
