"""From an ordinary run: which kinds of task are safe for the fast model, and what routing by label would save."""

from typing import Literal

import numpy as np
import pandas as pd

from harness.analysis.evidence import Evidence
from harness.analysis.statistics import MIN_TASKS, Mean
from harness.analysis.summary import LabelAdvice, Routing, RoutingAdvice
from harness.analysis.usertime import Grid, TaskMinutes, variance_floor

SAFE_SHARE_OF_HAND = 0.1


def routing_advice(means: TaskMinutes, evidence: Evidence) -> RoutingAdvice | None:
    """The fast model is the one with the least waiting; the full one is the best of those with other outcomes."""
    routed = {name for name, endpoint in evidence.config.configs.items() if endpoint.route}
    plain = [name for name in means.facts.configs if name not in routed]
    if len(plain) < 2 or len(means.facts.tasks) < 2 or not means.facts.has_waits:
        return None
    fast = min(plain, key=lambda name: means.wait[:, means.column(name)].mean())
    twins = {fast, *(name for group in means.groups if fast in group for name in group)}
    if not (others := [name for name in plain if name not in twins]):
        return None
    full = min(others, key=lambda name: means.scores[means.column(name)])
    labels = evidence.table.groupby("task")[["difficulty", "kind"]].first().loc[means.facts.tasks].fillna("none")
    ways = [_by(str(key), labels[key], means, fast, full) for key in labels.columns if labels[key].nunique() > 1]
    return RoutingAdvice(fast=fast, full=full, ways=ways) if ways else None


def _by(key: str, labels: "pd.Series[str]", means: TaskMinutes, fast: str, full: str) -> Routing:
    extra = means.difference(means.ranked, fast, full)
    grouped = pd.Series(extra).groupby(labels.to_numpy())
    # Each task goes where the other tasks of its label would send it, so its own result never picks its route.
    goes_fast = (grouped.transform("sum").to_numpy() - extra < 0) & (grouped.transform("size").to_numpy() > 1)
    # Against the better of the two on its own, chosen with hindsight, which can only make routing look worse.
    saving = (extra if extra.mean() < 0 else 0) - extra * goes_fast
    return Routing(
        by=key,
        against=fast if extra.mean() < 0 else full,
        saving_minutes=Mean.of(saving, means.floor).interval,
        labels=[
            _label(str(label), np.asarray(rows), extra, means, fast, full)
            for label, rows in sorted(grouped.indices.items())
        ],
    )


def _label(
    label: str, rows: "np.ndarray[tuple[int], np.dtype[np.intp]]", extra: Grid, means: TaskMinutes, fast: str, full: str
) -> LabelAdvice:
    hand, user, solved = float(means.hand[rows].mean()), means.user, means.facts.solved[rows]
    interval = Mean.of(extra[rows], variance_floor(means.failure_costs[rows])).interval
    margin = user.margin_minutes or SAFE_SHARE_OF_HAND * hand
    safe: Literal["yes", "no", "unclear"] = "unclear"
    if len(rows) >= MIN_TASKS and interval.low is not None and interval.high is not None:
        safe = "yes" if interval.high <= margin else "no" if interval.low > 0 else "unclear"
    return LabelAdvice(
        label=label,
        tasks=len(rows),
        fast_solved_rate=solved[:, means.column(fast)].mean(),
        full_solved_rate=solved[:, means.column(full)].mean(),
        extra_minutes=interval,
        safe=safe,
    )
