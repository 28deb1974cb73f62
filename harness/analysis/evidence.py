"""Episodes as a table, one row each. Turns are summed up on the way in, so a large run stays small."""

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import pandas as pd

from harness.analysis.lag import Lag
from harness.config import Config
from harness.records import Episode, Outcome, TaskInfo


class Row(NamedTuple):
    config: str
    task: str
    trial: int
    outcome: str
    simulated: bool
    error: str | None
    hand_minutes: float | None
    wait_seconds: float
    retry_seconds: float
    cost_usd: float | None
    changed_nothing: bool
    turns: int
    failed_attempts: int
    calls: int
    faulty_calls: int
    invalid_calls: int
    rated_turns: int
    streamed_tokens: float
    stream_seconds: float
    output_tokens: int
    output_seconds: float
    lag: Lag
    ttfts: "array[float]"
    tallies: tuple[tuple[tuple[str, str], int], ...]
    """Counts of faults, flags, tiers, models and deviations, by kind and name."""


@dataclass(frozen=True)
class Evidence:
    table: pd.DataFrame
    config: Config
    planned: int
    """Episodes for each configuration."""
    spent_usd: Mapping[str, float]
    measured_at: datetime | None
    sandbox: str | None


def gather(episodes: Iterable[Episode], config: Config, tasks: Mapping[str, TaskInfo], sandbox: str | None) -> Evidence:
    """A later episode replaces an earlier one with the same key."""
    rows: dict[tuple[str, str, int], Row] = {}
    spent: dict[str, float] = {}
    latest = None
    for episode in episodes:
        if episode.outcome is Outcome.ERROR and (episode.config not in config.configs or episode.task not in tasks):
            continue  # left over from a configuration or task that never worked, and was then taken out
        # The task's figure comes first, as it may have been corrected since.
        rows[episode.key] = _row(episode, (tasks.get(episode.task) or episode).hand_minutes or episode.hand_minutes)
        if (cost := episode.spent_usd) is not None:
            spent[episode.config] = spent.get(episode.config, 0) + cost
        latest = max(filter(None, (latest, episode.started_at)), default=None)
    table = pd.DataFrame([rows[key] for key in sorted(rows)], columns=Row._fields)
    table = table.astype(dict.fromkeys(("hand_minutes", "cost_usd", "wait_seconds", "retry_seconds"), float))
    return Evidence(table, config, len(tasks) * config.run.trials, spent, latest, sandbox)


def _row(episode: Episode, hand_minutes: float | None) -> Row:
    turns = episode.turns
    faults = [call.fault for turn in turns for call in turn.calls if call.fault]
    rated = [turn for turn in turns if turn.streamed_tokens and turn.stream_seconds]
    counted = [turn for turn in turns if turn.effective_tokens_per_second]
    tallies: Counter[tuple[str, str]] = Counter(("fault", fault.value) for fault in faults)
    for turn in turns:
        tallies.update(("deviation", name) for name in turn.deviations)
        tallies.update(("flag", flag) for call in turn.calls for flag in call.flags)
        if not turn.cut:
            tallies["tier", turn.served_tier or "unknown"] += 1
        if turn.model:
            tallies["model", f"{turn.model} at {turn.provider}" if turn.provider else turn.model] += 1
    return Row(
        config=episode.config,
        task=episode.task,
        trial=episode.trial,
        outcome=episode.outcome.value,
        simulated=episode.simulated,
        error=episode.error,
        hand_minutes=hand_minutes,
        wait_seconds=episode.wait_seconds,
        retry_seconds=episode.retry_seconds,
        cost_usd=episode.cost_usd,
        changed_nothing=episode.files_changed == 0,
        turns=len(turns),
        failed_attempts=len(episode.failed_attempts),
        calls=sum(len(turn.calls) for turn in turns),
        faulty_calls=len(faults),
        invalid_calls=sum(not fault.is_misuse for fault in faults),
        rated_turns=len(rated),
        streamed_tokens=sum(turn.streamed_tokens or 0 for turn in rated),
        stream_seconds=sum(turn.stream_seconds or 0 for turn in rated),
        output_tokens=sum(turn.output_tokens or 0 for turn in counted),
        output_seconds=sum(turn.seconds for turn in counted),
        lag=Lag.of(turns),
        ttfts=array("d", (turn.ttft_seconds for turn in turns if turn.ttft_seconds is not None)),
        tallies=tuple(tallies.items()),
    )
