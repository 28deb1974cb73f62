"""From stored runs to a ranking."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from harness.analysis import EpisodeTable, Ranking, rank, tabulate
from harness.config import StoredConfig
from harness.errors import UsageError, suggest
from harness.store import Run
from harness.store.merge import distinct, merged_info, renumbered
from harness.tools import tool_names


def tabulate_runs(runs: Sequence[Run]) -> EpisodeTable:
    """Several runs as one."""
    info = merged_info(runs)
    unfinished = [charge for run in distinct(runs) for charge in run.unfinished()]
    episodes = (episode for _, episode in renumbered(runs, unfinished.append))  # `tabulate` reads these first
    return tabulate(episodes, StoredConfig(**info.config), info, tool_names(), unfinished)


def rank_runs(
    runs: Sequence[Run], user: Mapping[str, Any] | None = None, source: str = "--set", without: Sequence[str] = ()
) -> Ranking:
    """`user` replaces [user] values, and `source` is its name in an error."""
    episodes = tabulate_runs(runs)
    if without:
        check_without(without, episodes.names)
        episodes = replace(episodes.without(without), left_out=[name for name in episodes.names if name in without])
    return rank(episodes, episodes.config.user.with_values(user or {}, source))


def check_without(without: Sequence[str], names: Sequence[str]) -> None:
    for name in without:
        if name not in names:
            raise UsageError(f"--without {name}: there is no such configuration. {suggest(name, names)}")
    if set(names) <= set(without):
        raise UsageError("--without names every configuration, which leaves nothing to rank. Keep at least one.")
