"""Many runs as trends. Every night is scored under the same [user] values and the latest task sizes."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Any, Literal

import pandas as pd
from pydantic import BaseModel

from harness.analysis.attempts import taken_over
from harness.analysis.history.digest import Night
from harness.analysis.history.events import Change, changes_of_endpoint, changes_of_setup
from harness.analysis.timing_error import MIN_STREAM_SECONDS
from harness.analysis.user_time import TaskMinutes, TaskOutcomes
from harness.config import User
from harness.formatting import labelled
from harness.records import FORMAT

DROPPED_AFTER = timedelta(days=8)
"""Longer than a week, so that a configuration that runs weekly stays."""
SAME_NIGHT = timedelta(hours=12)
"""Configurations may be measured in separate runs."""
LEAST_AVAILABILITY = 0.5

Trouble = Literal["down", "mostly_down", "no_result"]


class Point(BaseModel):
    """One configuration on one night, over the tasks that it finished."""

    night: int
    tasks: int
    user_minutes: float | None
    solved_rate: float | None
    tokens_per_second: float | None
    cost_usd: float | None
    availability: float | None
    wait_seconds: float | None
    tier_served: float | None
    complete: bool


class Outage(BaseModel):
    """Trouble that lasts up to the latest night."""

    kind: Trouble
    """No request was served; under half were; or every episode ended in an error for some other reason."""
    since: int
    """Its first night."""


class Trend(BaseModel):
    name: str
    simulated: bool
    points: list[Point]
    dropped: bool
    """It was last run long before the latest night."""
    outage: Outage | None

    @property
    def label(self) -> str:
        return labelled(self.name, self.simulated)


class Dated(BaseModel):
    folder: str
    started_at: datetime
    report: str | None


class History(BaseModel):
    """The contents of history.json. A night is a place in `nights`."""

    format: int = FORMAT
    simulated: bool
    user: User
    nights: list[Dated]
    configs: list[Trend]
    changes: list[Change]
    warnings: list[str]


def history_of(nights: Sequence[Night], user: User, tolerance: float, warnings: list[str]) -> History:
    """`nights` is in order, and each has an episode."""
    episodes = pd.concat([night.episodes.assign(night=at) for at, night in enumerate(nights)], ignore_index=True)
    episodes = taken_over(episodes, user.max_follow_ups)
    scored = episodes[episodes.outcome != "error"]
    scored = scored.assign(minutes=_minutes(scored, user), solved=scored.outcome == "solved")
    points = _points(episodes, scored)
    trends = [_trend(str(name), rows, nights) for name, rows in points.groupby("config")]
    setup = list(changes_of_setup(nights))
    return History(
        simulated=any(trend.simulated for trend in trends),
        user=user,
        nights=[Dated(folder=night.folder, started_at=night.started_at, report=night.report) for night in nights],
        configs=trends,
        changes=sorted([*setup, *changes_of_endpoint(nights, episodes, setup, tolerance)], key=lambda one: one.night),
        warnings=warnings,
    )


def _trend(name: str, rows: pd.DataFrame, nights: Sequence[Night]) -> Trend:
    points = [_point(row, nights) for row in rows.to_dict("records")]
    idle = nights[-1].started_at - nights[points[-1].night].started_at
    return Trend(
        name=name,
        simulated=bool(rows.simulated.any()),
        points=points,
        dropped=idle >= DROPPED_AFTER,
        outage=_outage(points) if idle < SAME_NIGHT else None,
    )


def _outage(points: Sequence[Point]) -> Outage | None:
    if not (kind := _trouble(points[-1])):
        return None
    *_, first = takewhile(lambda point: _trouble(point) == kind, reversed(points))
    return Outage(kind=kind, since=first.night)


def _trouble(point: Point) -> Trouble | None:
    if point.availability is not None and point.availability < LEAST_AVAILABILITY:
        return "mostly_down" if point.availability else "down"
    return None if point.tasks else "no_result"


def _minutes(scored: pd.DataFrame, user: User) -> Any:
    """The formula is linear, so each episode can be priced as a task of its own."""
    each = scored.assign(
        task=range(len(scored)),
        config="",
        hand_minutes=scored.groupby(["task", "task_hash"]).hand_minutes.transform("last"),
    )
    outcomes = TaskOutcomes.of(each) if len(each) else None
    return pd.Series(TaskMinutes(outcomes, user).total[:, 0] if outcomes else [], scored.index, float).where(
        scored.wait_seconds.notna()
    )


def _points(episodes: pd.DataFrame, scored: pd.DataFrame) -> pd.DataFrame:
    keys = ["config", "night"]
    requests = episodes.groupby(keys).agg(
        simulated=("simulated", "any"),
        episodes=("task", "size"),
        turns=("turns", "sum"),
        failed=("failed_attempts", "sum"),
    )
    figures = ["minutes", "solved", "cost_usd", "wait_seconds"]
    cells = scored.groupby([*keys, "task"])[[*figures, "weight"]].mean(skipna=False)
    tasks = cells[figures].mul(cells.weight, axis=0).groupby(keys)  # the mean of a night's weights is 1
    totals = scored.groupby(keys)[["streamed_tokens", "stream_seconds", "turns_at_tier", "turns_with_tier"]].sum()
    return (
        requests.join(tasks.mean(skipna=False))
        .assign(
            tasks=tasks.size(),
            scored=scored.groupby(keys).size(),
            tokens_per_second=totals.streamed_tokens
            / totals.stream_seconds[totals.stream_seconds >= MIN_STREAM_SECONDS],
            tier_served=totals.turns_at_tier / totals.turns_with_tier,
            availability=requests.turns / (requests.turns + requests.failed),
        )
        .reset_index()
    )


def _point(row: dict[Any, Any], nights: Sequence[Night]) -> Point:
    known = {key: None if pd.isna(value) else value for key, value in row.items()}
    night = nights[row["night"]]
    planned = night.info.planned_episodes(night.config.run.trials).get(row["config"], 0)
    return Point(
        **{key: known[key] for key in ("night", "tokens_per_second", "cost_usd", "availability")},
        wait_seconds=known["wait_seconds"],
        tier_served=known["tier_served"],
        tasks=known["tasks"] or 0,
        user_minutes=known["minutes"],
        solved_rate=known["solved"],
        complete=(known["scored"] or 0) >= max(planned, row["episodes"]),
    )
