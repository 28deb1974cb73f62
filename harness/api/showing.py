"""Finding the episodes that `show` was asked for."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from harness.analysis import EpisodeTable
from harness.analysis.episode_minutes import episode_frame
from harness.api.ranking import tabulate_runs
from harness.errors import UsageError, suggest
from harness.report.show.listing import print_listing
from harness.report.show.transcript import print_episode
from harness.store import open_run

MAX_OFFERED = 20


class Wanted(NamedTuple):
    config: str | None
    task: str | None
    trial: int | None
    failed: bool


def show_run(folder: Path, wanted: Wanted, user: Mapping[str, str], full: bool) -> None:
    run = open_run(folder)
    episodes = tabulate_runs([run])
    frame = episode_frame(episodes, run.config.user.with_values(user, "--set"))
    config, task = _names(wanted, episodes, folder)
    for column, name in (("config", config), ("task", task)):
        frame = frame if name is None else frame[frame[column] == name]
    chosen = _of_trial(frame, wanted.trial)
    chosen = chosen[chosen.outcome != "solved"] if wanted.failed else chosen
    if config is None or task is None or chosen.empty:
        print_listing(chosen, episodes, folder, wanted.failed)
        return
    trial = min(zip(chosen.outcome == "solved", chosen.outcome == "error", chosen.trial, strict=True))[-1]
    *_, episode = (one for one in run.lines() if one.key == (config, task, trial))
    print_episode(episode, run.transcript(episode), frame, episodes, full)


def _names(wanted: Wanted, episodes: EpisodeTable, folder: Path) -> tuple[str | None, str | None]:
    """A task may stand alone, or come first."""
    configs, tasks = episodes.names, sorted({*episodes.info.tasks, *episodes.rows.task})
    config, task = wanted.config, wanted.task
    if config is None:
        return None, None
    if config in episodes.info.dropped:
        raise UsageError(f"{folder}: `{config}` was taken out of the config. Put it back and run again to see it.")
    if not _find(config, configs) and _find(config, tasks):
        config, task = task, config
    if config is not None and not _find(config, configs):
        kind, known = ("configuration", configs) if task else ("configuration or task", [*configs, *tasks])
        raise _unknown(folder, kind, config, known)
    if task is not None and not _find(task, tasks):
        raise _unknown(folder, "task", task, tasks)
    only = configs[0] if len(configs) == 1 else None
    return _find(config, configs) or only, _find(task, tasks)


def _find(given: str | None, known: Sequence[str]) -> str | None:
    if given is None or given in known:
        return given
    return next((name for name in known if name.casefold() == given.casefold()), None)


def _unknown(folder: Path, kind: str, given: str, known: Sequence[str]) -> UsageError:
    hint = suggest(given, known)
    if not known or (len(known) > MAX_OFFERED and not hint.endswith("?")):
        hint = "Name only the run directory, to list its episodes."
    return UsageError(f"{folder}: has no {kind} `{given}`. {hint}")


def _of_trial(frame: pd.DataFrame, trial: int | None) -> pd.DataFrame:
    if trial is None or frame.empty:
        return frame
    if trial not in (trials := sorted(set(frame.trial))):
        raise UsageError(f"--trial {trial}: there is no such trial. Choose from: {', '.join(map(str, trials))}.")
    return frame[frame.trial == trial]
