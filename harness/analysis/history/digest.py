"""A run, cut down to what a history needs of it."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

import pandas as pd
from pydantic import BaseModel

from harness.analysis.episode_table import EpisodeTable
from harness.analysis.sampling import Sampling, task_weights
from harness.analysis.served_tier import with_tier_counts
from harness.config import Config
from harness.records import RunInfo

_UNKNOWABLE = ("hand_minutes", "wait_seconds", "cost_usd")
_COLUMNS = [
    *("config", "task", "outcome", "simulated", "retry_seconds", "changed_nothing", "failed_attempts", "turns"),
    *("calls", "faulty_calls", "invalid_calls", "streamed_tokens", "stream_seconds", *_UNKNOWABLE),
    *("turns_at_tier", "turns_with_tier", "follow_ups", "earlier_admitted", "most_follow_ups", "earlier", "trial"),
]


class Digest(BaseModel):
    """A hundredth of the size of the episodes, and so worth keeping."""

    layout: Literal[4]
    """Raised when the columns change. A file with another layout fails to load, and so is made again."""
    key: str
    """Of what it was made from."""
    measured_at: datetime | None
    columns: dict[str, list[Any]]
    """`earlier` holds each Stop as a list, so a change to its fields is a new layout too."""
    served: dict[str, dict[str, str]]
    """For each configuration, the model, the tier and the outside agent of most of its turns, where there is one."""

    @classmethod
    def of(cls, episodes: EpisodeTable, key: str) -> "Digest":
        tallies: dict[str, Counter[tuple[str, str]]] = {}
        for config, counts in zip(episodes.rows.config, episodes.rows.tallies, strict=True):
            tallies.setdefault(config, Counter()).update(dict(counts))
        served = {
            config: {
                kind: name
                for (kind, name), turns in counts.items()
                if kind in ("model", "tier", "agent")
                and turns > sum(n for (other, _), n in counts.items() if other == kind) / 2
            }
            for config, counts in tallies.items()
            if config not in episodes.config.routes
        }
        rows = with_tier_counts(episodes)
        columns = {name: rows[name].tolist() for name in _COLUMNS}
        return cls(layout=4, key=key, measured_at=episodes.measured_at, columns=columns, served=served)


@dataclass(frozen=True)
class Night:
    folder: str
    info: RunInfo
    config: Config
    digest: Digest
    report: str | None = None
    """The path of its report.html, from the folder that the history is written to."""

    @property
    def started_at(self) -> datetime:
        """An import is dated by its episodes, where they have dates."""
        return (self.digest.measured_at if self.info.imported_from else None) or self.info.started_at

    @property
    def episodes(self) -> pd.DataFrame:
        columns, tasks = self.digest.columns, self.info.tasks
        hashes = [tasks[name].hash if name in tasks else "" for name in columns["task"]]
        floats = {name: pd.Series(columns[name], dtype=float) for name in _UNKNOWABLE}
        episodes = pd.DataFrame({**columns, **floats, "task_hash": hashes, "weight": 1.0})
        if self.info.drawing:  # the tasks that a run drew before it stopped are weighted back to its whole suite
            sampling = Sampling(self.info.drawing, len(self.info.planned))
            for _, rows in episodes[episodes.outcome != "error"].groupby("config"):
                weights = task_weights(rows, sampling)
                episodes.loc[rows.index, "weight"] = rows.task.map(weights / weights.mean())
        return episodes
