"""From an ordinary run: which kinds of task are safe for the fast model, and what routing by label would save."""

from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from harness.analysis.episode_table import EpisodeTable
from harness.analysis.statistics import MIN_TASKS
from harness.analysis.summary import LabelAdvice, Routing, RoutingAdvice
from harness.analysis.user_time import Grid, TaskMinutes

SAFE_SHARE_OF_HAND = 0.1


def routing_advice(minutes: TaskMinutes, episodes: EpisodeTable) -> RoutingAdvice | None:
    """The fast model is the one with the least waiting; the full one is the best of those with other outcomes."""
    if episodes.sampling:  # it drew its tasks to compare whole configurations, and not to cover each label
        return None
    plain = [name for name in minutes.outcomes.configs if name not in episodes.config.routes]
    if len(plain) < 2 or len(minutes.outcomes.tasks) < 2 or not minutes.outcomes.has_waits:
        return None
    fast = min(plain, key=lambda name: minutes.wait[:, minutes.column(name)].mean())
    twins = {fast, *(name for group in minutes.groups if fast in group for name in group)}
    if not (others := [name for name in plain if name not in twins]):
        return None
    full = min(others, key=lambda name: minutes.scores[minutes.column(name)])
    labels = task_labels(episodes).loc[minutes.outcomes.tasks]
    ways = [_by(str(key), labels[key], minutes, fast, full) for key in labels.columns if labels[key].nunique() > 1]
    return RoutingAdvice(fast=fast, full=full, ways=ways) if ways else None


def task_labels(episodes: EpisodeTable) -> pd.DataFrame:
    return episodes.rows.groupby("task")[["difficulty", "kind"]].first().fillna("none")


def _by(key: str, labels: "pd.Series[str]", minutes: TaskMinutes, fast: str, full: str) -> Routing:
    extra = minutes.difference(minutes.ranked, fast, full)
    grouped = pd.Series(extra).groupby(labels.to_numpy())
    # Each task goes where the other tasks of its label would send it, so its own result never picks its route.
    goes_fast = (grouped.transform("sum").to_numpy() - extra < 0) & (grouped.transform("size").to_numpy() > 1)
    # Against the better of the two on its own, chosen with hindsight, which can only make routing look worse.
    moved = int(extra.mean() < 0) - goes_fast.astype(int)
    return Routing(
        by=key,
        against=fast if extra.mean() < 0 else full,
        saving_minutes=minutes.mean(
            extra * moved, minutes.difference(minutes.outcomes.solved, fast, full) * moved
        ).interval,
        labels=[
            _label(str(label), np.asarray(rows), extra, minutes, fast, full)
            for label, rows in sorted(grouped.indices.items())
        ],
    )


def _label(label: str, rows: NDArray[np.intp], extra: Grid, minutes: TaskMinutes, fast: str, full: str) -> LabelAdvice:
    hand, user, solved = float(minutes.hand[rows].mean()), minutes.user, minutes.outcomes.solved[rows]
    interval = minutes.mean(extra, minutes.difference(minutes.outcomes.solved, fast, full), rows).interval
    margin = user.margin_minutes or SAFE_SHARE_OF_HAND * hand
    safe: Literal["yes", "no", "unclear"] = "unclear"
    if len(rows) >= MIN_TASKS and interval.low is not None and interval.high is not None:
        safe = "yes" if interval.high <= margin else "no" if interval.low > 0 else "unclear"
    return LabelAdvice(
        label=label,
        tasks=len(rows),
        fast_solved_rate=solved[:, minutes.column(fast)].mean(),
        full_solved_rate=solved[:, minutes.column(full)].mean(),
        extra_minutes=interval,
        safe=safe,
    )
