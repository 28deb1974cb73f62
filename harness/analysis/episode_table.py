"""Episodes as a table, one row each. Turns are summed up on the way in, so a large run stays small."""

import sys
from array import array
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

import pandas as pd

from harness.analysis.attempts import Stop, earlier_stops, taken_over
from harness.analysis.sampling import Sampling
from harness.analysis.summary import Basis
from harness.analysis.timing_error import Lag
from harness.config import Config
from harness.records import Charge, Episode, Fault, Outcome, RunInfo, TaskInfo, ToolCall, Turn

WAIT_PARTS = ("model_seconds", "tool_seconds", "contention_seconds")


class Row(NamedTuple):
    config: str
    task: str
    trial: int
    outcome: str
    simulated: bool
    error: str | None
    kind: str | None
    difficulty: str | None
    hand_minutes: float | None
    wait_seconds: float | None
    retry_seconds: float
    cost_usd: float | None
    changed_nothing: bool
    failed_attempts: int
    follow_ups: int = 0
    earlier_admitted: int = 0
    """Of the attempts that a follow-up came after."""
    earlier: tuple[Stop, ...] = ()
    is_suspect: bool = False
    assumed_silent: bool = False
    end_reason: str | None = None
    model_seconds: float | None = None
    tool_seconds: float | None = None
    contention_seconds: float | None = None
    agent: str | None = None
    agent_version: str | None = None
    side_calls: int = 0
    turns: int = 0
    waited_turns: int = 0
    """Those that `wait_seconds` covers, which are fewer once the row is cut at an attempt."""
    calls: int = 0
    """Those that could be judged."""
    unjudged_calls: int = 0
    faulty_calls: int = 0
    invalid_calls: int = 0
    faulty_turns: int = 0
    recovered_turns: int = 0
    rated_turns: int = 0
    streamed_tokens: float = 0
    stream_seconds: float = 0
    output_tokens: int = 0
    output_seconds: float = 0
    lag: Lag = Lag()
    ttfts: Sequence[float] = ()
    rates: Sequence[float] = ()
    tallies: tuple[tuple[tuple[str, str], int], ...] = ()
    """Counts of faults, flags, tiers, models, deviations and a route's parts, and of each fault's tools."""


@dataclass(frozen=True)
class EpisodeTable:
    rows: pd.DataFrame
    """The fields of Row, and `most_follow_ups`: how many the run allowed."""
    config: Config
    names: list[str]
    """The baseline, then the others as the config or the source has them."""
    planned: Mapping[str, int]
    """Episodes for each configuration."""
    spent_usd: Mapping[str, float]
    measured_at: datetime | None
    info: RunInfo
    basis: Basis
    left_out: Sequence[str] = ()
    """By `report --without`."""
    uncut: "EpisodeTable | None" = None

    @property
    def as_recorded(self) -> "EpisodeTable":
        return self.uncut or self

    @property
    def sampling(self) -> Sampling | None:
        return Sampling(self.info.drawing, len(self.info.planned)) if self.info.drawing else None

    @property
    def dropped_early(self) -> set[str]:
        """Those that a run went on without, once the choice was settled against them."""
        most = max(self.planned.values(), default=0) if self.info.drawing else 0
        return {name for name, blocks in self.planned.items() if blocks < most}

    @property
    def most_follow_ups(self) -> int:
        return int(self.rows.most_follow_ups.max()) if len(self.rows) else 0

    def taken_over(self, follow_ups: int | None) -> "EpisodeTable":
        """As if the user had given at most this many. What was spent stays."""
        if follow_ups is None or follow_ups >= self.most_follow_ups:
            return self
        return replace(self, rows=taken_over(self.rows, follow_ups), uncut=self.as_recorded)

    def without(self, names: Sequence[str]) -> "EpisodeTable":
        """If the baseline is among them, the next configuration takes its place."""
        return replace(
            self,
            rows=self.rows[~self.rows.config.isin(names)].reset_index(drop=True),
            names=[name for name in self.names if name not in names],
            planned={name: number for name, number in self.planned.items() if name not in names},
            spent_usd={name: usd for name, usd in self.spent_usd.items() if name not in names},
        )


def tabulate(
    episodes: Iterable[Episode], config: Config, info: RunInfo, tools: Set[str], unfinished: Iterable[Charge] = ()
) -> EpisodeTable:
    """A later episode replaces an earlier one with the same key. A call to none of `tools` is counted as `other`."""
    rows: dict[tuple[str, str, int], Row] = {}
    spent: dict[str, float] = {}
    latest = None
    for episode in episodes:
        task = info.tasks.get(episode.task)
        if (
            episode.outcome is Outcome.ERROR
            and not info.imported_from
            and not (task and episode.config in config.configs)
        ):
            continue  # left over from a configuration or task that never worked, and was then taken out
        row = _row(episode, task or episode)  # the task's labels may have been corrected since
        rows[row[:3]] = _with_turns(row, episode.turns, tools) if episode.turns else row
        if (cost := episode.spent_usd) is not None:
            spent[row.config] = spent.get(row.config, 0) + cost
        if episode.started_at:
            latest = max(latest or episode.started_at, episode.started_at)
    for charge in unfinished:
        if charge.cost_usd is not None:
            spent[charge.config] = spent.get(charge.config, 0) + charge.cost_usd
    names = list(dict.fromkeys([config.baseline, *config.configs, *(key[0] for key in rows)]))
    ordered = sorted(rows.values(), key=itemgetter(0, 1, 2))
    del rows
    # A column at a time: the whole table as Python objects would double the memory.
    table = pd.DataFrame({name: pd.Series(list(map(itemgetter(at), ordered))) for at, name in enumerate(Row._fields)})
    table = table.astype(
        dict.fromkeys(("hand_minutes", "cost_usd", "wait_seconds", "retry_seconds", *WAIT_PARTS), float)
    )
    table["most_follow_ups"] = max([config.run.follow_ups, *table.follow_ups.unique()])  # an import does not say
    basis: Basis = "imported" if info.imported_from else "measured"
    whole = EpisodeTable(table, config, names, info.planned_episodes(config.run.trials), spent, latest, info, basis)
    return whole.without(info.dropped) if info.dropped else whole


def _row(episode: Episode, labels: TaskInfo | Episode) -> Row:
    return Row(
        config=sys.intern(episode.config),
        task=sys.intern(episode.task),
        trial=episode.trial,
        outcome=episode.outcome.value,
        simulated=episode.simulated,
        error=episode.error,
        kind=labels.kind,
        difficulty=labels.difficulty,
        hand_minutes=labels.hand_minutes,
        wait_seconds=episode.wait_seconds,
        retry_seconds=episode.retry_seconds,
        cost_usd=episode.cost_usd,
        changed_nothing=episode.files_changed == 0,
        failed_attempts=len(episode.failed_attempts),
        follow_ups=max(len(episode.attempts) - 1, 0),
        earlier_admitted=sum(one.outcome is Outcome.ADMITTED for one in episode.attempts[:-1]),
        earlier=earlier_stops(episode),
        is_suspect=bool(episode.suspicions) and episode.outcome is Outcome.SOLVED,
        assumed_silent=episode.assumed_silent,
        end_reason=episode.end_reason,
        model_seconds=episode.model_seconds,
        tool_seconds=episode.tool_seconds,
        contention_seconds=episode.contention_seconds,
        agent=episode.agent,
        agent_version=episode.agent_version,
        side_calls=len(episode.side_calls),
    )


def _tool_of(call: ToolCall, tools: Set[str], row: Row) -> str:
    """An outside agent's tools are not known here, but only these faults can have a name that is none of them."""
    is_agents = row.agent and call.fault not in (Fault.UNKNOWN_TOOL, Fault.LEAKED, Fault.REJECTED, Fault.TRUNCATED)
    return call.name if call.name in tools or is_agents else "other"


def _with_turns(row: Row, turns: list[Turn], tools: Set[str]) -> Row:
    faulty = [any(call.fault for call in turn.calls) for turn in turns]
    faults = [call.fault for turn in turns for call in turn.calls if call.fault]
    rated = [turn for turn in turns if turn.streamed_tokens and turn.stream_seconds]
    counted = [turn for turn in turns if turn.effective_tokens_per_second]
    tallies: Counter[tuple[str, str]] = Counter(("fault", fault.value) for fault in faults)
    if row.agent:
        tallies["agent", f"{row.agent} {row.agent_version or ''}".strip()] = len(turns)
    for turn in turns:
        tallies.update(("deviation", name) for name in turn.deviations)
        tallies.update((call.fault.value, _tool_of(call, tools, row)) for call in turn.calls if call.fault)
        tallies.update(("flag", flag) for call in turn.calls for flag in call.flags)
        if not turn.cut:
            tallies["tier", turn.served_tier or "unknown"] += 1
        if turn.model:
            tallies["model", f"{turn.model} at {turn.provider}" if turn.provider else turn.model] += 1
        if turn.by:
            tallies["by", turn.by] += 1
    return row._replace(
        turns=len(turns),
        waited_turns=len(turns),
        faulty_turns=sum(faulty),
        recovered_turns=sum(before and not after for before, after in pairwise(faulty)),
        calls=sum(call.judged for turn in turns for call in turn.calls),
        unjudged_calls=sum(not call.judged for turn in turns for call in turn.calls),
        faulty_calls=len(faults),
        invalid_calls=sum(not fault.is_misuse for fault in faults),
        rated_turns=len(rated),
        streamed_tokens=sum(turn.streamed_tokens or 0 for turn in rated),
        stream_seconds=sum(turn.stream_seconds or 0 for turn in rated),
        output_tokens=sum(turn.output_tokens or 0 for turn in counted),
        output_seconds=sum(turn.seconds for turn in counted),
        lag=Lag.of(turns),
        ttfts=array("d", (turn.ttft_seconds for turn in turns if turn.ttft_seconds is not None)),
        rates=array("d", (turn.tokens_per_second for turn in turns if turn.tokens_per_second)),
        tallies=tuple(tallies.items()),
    )
