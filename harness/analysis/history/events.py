"""The nights on which something changed: what the team set, or else the endpoint."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from pydantic import BaseModel

from harness.analysis.gate.significance import RATE_TOLERANCES
from harness.analysis.gate.waits import SHORTEST_SECONDS
from harness.analysis.history.digest import Night
from harness.analysis.history.segmentation import dips, steps
from harness.analysis.statistics import ALPHA
from harness.config.diff import changed_limits, changed_prices, changed_settings
from harness.formatting import count


class Change(BaseModel):
    night: int
    kind: Literal["endpoint", "config", "prices", "suite"]
    config: str | None
    """None where it concerns them all."""
    figure: str | None = None
    """The figure that moved, for a change that was found in the figures."""
    one_night: bool = False
    """A bad night among usual ones, and not a step to a new level."""
    text: str


class Watched(NamedTuple):
    figure: str
    name: str
    least_step: float
    least_noise: float
    """From one night to the next, however many tasks there are."""
    spec: str
    is_log: bool = False
    unit: str = ""

    @property
    def is_accuracy(self) -> bool:
        return self.figure in ("solved_rate", "first_try_rate")

    def written(self, level: float) -> str:
        return f"{np.exp(level) if self.is_log else level:{self.spec}}{self.unit}"


def changes_of_setup(nights: Sequence[Night]) -> Iterator[Change]:
    last_seen = dict.fromkeys(nights[0].config.configs, nights[0])
    for at, (was, now) in enumerate(pairwise(nights), 1):
        old, new = was.info.tasks, now.info.tasks
        edited = [name for name in old.keys() & new.keys() if old[name].hash != new[name].hash]
        tasks = {"added": new.keys() - old.keys(), "removed": old.keys() - new.keys(), "changed": edited}
        if text := ", ".join(f"{count(len(names), 'task')} {verb}" for verb, names in tasks.items() if names):
            yield Change(night=at, kind="suite", config=None, text=text)
        for_all = list(changed_limits(was.config, now.config))
        if was.info.agent_hash != now.info.agent_hash:
            for_all.append("breakeven's system prompt or tools have changed")
        yield from (Change(night=at, kind="config", config=None, text=text) for text in for_all)
        for name in now.config.configs:
            if before := last_seen.get(name):
                for text in changed_settings(before.config, now.config, {name}):
                    yield Change(night=at, kind="config", config=name, text=text)
                if name in changed_prices(before.config, now.config):
                    yield Change(night=at, kind="prices", config=name, text="its prices were changed")
            last_seen[name] = now


def changes_of_endpoint(
    nights: Sequence[Night], episodes: pd.DataFrame, setup: Sequence[Change], tolerance: float
) -> Iterator[Change]:
    """Looked for only between changes of config, so that none of those is blamed on the endpoint."""
    watched = [
        Watched("solved_rate", "the solved rate", 0.05, 0.01, ".0%"),
        Watched("valid_call_rate", "the share of valid calls", 0.01, 0.002, ".1%"),
        Watched("tokens_per_second", "the speed", -np.log(1 - tolerance), 0.08, ",.0f", is_log=True, unit=" tokens/s"),
        Watched("wait_seconds", "the wait", -np.log(1 - tolerance), 0.08, ",.1f", is_log=True, unit=" s"),
        Watched("tier_served", "the share of turns at the tier asked for", RATE_TOLERANCES["tier_served"], 0.02, ".0%"),
        Watched("availability", "the share of requests served", RATE_TOLERANCES["availability"], 0.01, ".0%"),
    ]
    if episodes.follow_ups.any():  # they can hide a fall from the solve rate
        watched.append(Watched("first_try_rate", "the share solved at the first try", 0.05, 0.01, ".0%"))
    scored = episodes[episodes.outcome != "error"]
    with np.errstate(divide="ignore"):
        values = episodes.assign(
            solved_rate=(scored.outcome == "solved").astype(float),
            first_try_rate=((scored.outcome == "solved") & (scored.follow_ups == 0)).astype(float),
            valid_call_rate=1 - scored.invalid_calls / scored.calls,
            tokens_per_second=np.log(scored.streamed_tokens / scored.stream_seconds),
            wait_seconds=np.log(scored.wait_seconds.clip(lower=SHORTEST_SECONDS)),
            tier_served=scored.turns_at_tier / scored.turns_with_tier,
            availability=episodes.turns / (episodes.turns + episodes.failed_attempts),
        )
    figures = [one.figure for one in watched]
    cells = values.groupby(["config", "night", "task", "task_hash"])[[*figures, "weight"]].mean().reset_index()
    alpha = ALPHA / len(watched) / max(cells.config.nunique(), 1)
    for name, rows in cells.groupby("config"):
        breaks = sorted(one.night for one in setup if one.kind == "config" and one.config in (None, name))
        for _, stretch in rows.groupby(np.searchsorted(breaks, rows.night, side="right")):
            yield from _served_changes(str(name), sorted(set(stretch.night)), nights)
            for one in watched:
                yield from _level_changes(str(name), stretch.dropna(subset=one.figure), one, alpha)


def _served_changes(name: str, numbers: list[int], nights: Sequence[Night]) -> Iterator[Change]:
    last: dict[str, str] = {}
    for at in numbers:
        for kind, served in nights[at].digest.served.get(name, {}).items():
            if last.setdefault(kind, served) != served:
                text = f"the {kind} {'used' if kind == 'agent' else 'served'} was {last[kind]} and is now {served}"
                yield Change(night=at, kind="endpoint", config=name, text=text)
            last[kind] = served


def _level_changes(name: str, cells: pd.DataFrame, watched: Watched, alpha: float) -> Iterator[Change]:
    """Each task is measured against its own average, so that an easier or a harder suite is no step."""
    by_task = cells.groupby(["task", "task_hash"])[watched.figure]
    repeats = by_task.transform("size")
    cells = cells.assign(excess=cells[watched.figure] - by_task.transform("mean"), repeats=repeats)[repeats > 1]
    nightly = cells.groupby("night").excess.agg(["mean", "size"])
    if len(nightly) < 2:
        return
    spread = cells.excess - cells.groupby("night").excess.transform("mean")
    squares = spread**2 * cells.repeats / (cells.repeats - 1)
    within = squares.sum() / max(len(cells) - len(nightly), 1)
    tasks, levels = nightly["size"].to_numpy(float), nightly["mean"].to_numpy()
    rare_failures = 2 / tasks**2 if watched.is_accuracy else 0
    variances = np.maximum(np.maximum(within / tasks, rare_failures), watched.least_noise**2)
    edges = [0, *steps(levels, variances, alpha), len(levels)]

    def seen(places: Iterable[int]) -> str:
        own = cells[cells.night.isin(nightly.index[list(places)])]
        return watched.written(float(np.average(own[watched.figure], weights=own.weight)))

    change = partial(Change, kind="endpoint", config=name, figure=watched.figure)
    for start, at, end in zip(edges, edges[1:], edges[2:], strict=False):
        if abs(levels[at:end].mean() - levels[start:at].mean()) >= watched.least_step:
            text = f"{watched.name} went from {seen(range(start, at))} to {seen(range(at, end))}"
            yield change(night=nightly.index[at], text=text)
    if not watched.is_accuracy:
        return
    # Failures come in whole tasks, so a low night is also a noisy one. Its own spread counts for half.
    own = squares.groupby(cells.night).mean().to_numpy() / tasks
    variances = np.maximum(variances, (variances + own) / 2)
    for start, end in pairwise(edges):
        low = [start + at for at in dips(levels[start:end], variances[start:end], alpha * (end - start) / len(levels))]
        usual = [at for at in range(start, end) if at not in low]
        for at in low:
            if levels[usual].mean() - levels[at] >= watched.least_step:
                text = f"{watched.name} was {seen([at])} on this night, against a usual {seen(usual)}"
                yield change(night=nightly.index[at], one_night=True, text=text)
