"""A trial as a harness logged it, and how one that is stored several times comes to count once."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from harness.importers.trial import Trial


@dataclass(frozen=True)
class LoggedTrial:
    harness: str
    trial: Trial
    ids: Sequence[Hashable]
    """Two records of one configuration and task that share an id are the same trial."""
    recency: tuple[float, ...] = ()
    """Of two records of one trial, the greater stands."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """What sets it apart from another configuration of the same name."""
    suite: str = ""
    suite_settings: Mapping[str, Any] = field(default_factory=dict)
    """Likewise, but chosen by the suite, so that they are compared only within it."""
    version: str | None = None
    """The agent's."""
    run_folder: Path = Path()
    names_model: bool = True
    is_regrade: bool = False
    source: int = 0
    """Its source's place on the command line."""

    def named(self, config: str) -> "LoggedTrial":
        return replace(self, trial=self.trial._replace(config=config))


def timestamp(text: str | None) -> float:
    return datetime.fromisoformat(text).timestamp() if text else 0


def count_once(records: Iterable[LoggedTrial]) -> list[LoggedTrial]:
    """The most recent record of each trial, in the order in which the trials first came."""
    numbered = sorted(enumerate(records), key=lambda pair: pair[1].recency, reverse=True)
    places: dict[Hashable, int] = {}
    kept: dict[int, LoggedTrial] = {}
    earliest: dict[int, int] = {}
    for place, record in numbered:
        keys = [(record.trial.config, record.trial.task, one) for one in record.ids]
        first = next((places[key] for key in keys if key in places), place)
        places |= dict.fromkeys(keys, first)
        earliest[first] = min(place, earliest.get(first, place))
        newer = kept.setdefault(first, record)
        # A trial that was only graded again took as long as it did the first time.
        if newer.trial.wait_seconds is None and newer.is_regrade:
            kept[first] = replace(newer, trial=newer.trial._replace(wait_seconds=record.trial.wait_seconds))
    return [kept[place] for place in sorted(kept, key=earliest.__getitem__)]
