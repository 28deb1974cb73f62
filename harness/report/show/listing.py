"""A list of episodes, and how to open one."""

import shlex
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from harness.analysis import EpisodeTable
from harness.formatting import UNKNOWN, count, dollars, duration, labelled, listed, number
from harness.report.show.screen import Screen
from harness.report.tables import Table

_MEANINGS = {
    "silent": "failed, and looked done",
    "admitted": "failed, and you could tell",
    "error": "the endpoint or the harness failed, so it is not ranked",
}


def print_listing(frame: pd.DataFrame, episodes: EpisodeTable, folder: Path, only_failed: bool) -> None:
    screen, outcomes = Screen(), Counter(frame.outcome)
    tally = ", ".join(f"{times:,} {outcome}" for outcome, times in outcomes.most_common())
    if frame.empty:
        screen.say(f"{folder}: no such episode {'has failed' if only_failed else 'is stored'}.")
    else:
        screen.say(f"{folder}: {count(len(frame), 'episode')} ({tally})", "bold")
        print_origin(screen, frame, episodes)
        screen.say()
        screen.table(episode_rows(frame, episodes, names=True))
        screen.say()
    meanings = (f"{word}: {meaning}." for word, meaning in _MEANINGS.items() if word in outcomes)
    for note in (*meanings, *notes_on_minutes(frame), *_notes_on_run(episodes)):
        screen.say(note, "dim")
    if len(frame):
        _, config, task = min(zip(frame.outcome == "solved", frame.config, frame.task, strict=True))
        screen.say("Name a configuration or a task to list only its episodes, and both to read one:")
        words = [str(folder), config, task]
        screen.command(f"breakeven show {'-- ' * any(word.startswith('-') for word in words)}{shlex.join(words)}")


def print_origin(screen: Screen, frame: pd.DataFrame, episodes: EpisodeTable) -> None:
    if frame.simulated.all():
        screen.say("Simulated: these results say nothing about any real model.", "yellow")
    if sources := episodes.info.imported_from:
        screen.say(f"Imported from {listed(sources)}. {episodes.info.credit or ''}".strip())


def episode_rows(frame: pd.DataFrame, episodes: EpisodeTable, names: bool) -> Table:
    """A column that would say nothing is left out."""

    def cells(column: str, write: Callable[[Any], str] = str) -> list[str]:
        return [UNKNOWN if pd.isna(value) else write(value) for value in frame[column]]

    is_mixed = not frame.simulated.all()
    configs = [labelled(name, is_mixed and flag) for name, flag in zip(frame.config, frame.simulated, strict=True)]
    words = ({"Config": configs, "Task": cells("task")} if names else {}) | {"Outcome": cells("outcome")}
    columns = (
        ({"Trial": cells("trial")} if (episodes.rows.trial != 1).any() else {})
        | {"Minutes": cells("own_minutes", number)}
        | ({"Pooled": cells("user_minutes", number)} if _is_pooled(frame) else {})
        | {"Wait": cells("wait_seconds", duration), "Cost": cells("cost_usd", dollars)}
        | ({"Faults": cells("faulty_calls", "{:.0f}".format)} if frame.faulty_calls.notna().any() else {})
        | ({"Follow-ups": cells("follow_ups")} if frame.follow_ups.any() else {})
    )
    rows = list(map(list, zip(*words.values(), *columns.values(), strict=True)))
    return Table("", [*words, *columns], rows, words=tuple(range(len(words))))


def _is_pooled(frame: pd.DataFrame) -> bool:
    return bool(((frame.user_minutes - frame.own_minutes).abs() > 1e-9).any())


def notes_on_minutes(frame: pd.DataFrame) -> Iterator[str]:
    scored = frame[frame.own_minutes.notna()]
    if len(scored):
        yield "Minutes are yours: prompting, waiting, reviewing and fixing."
    if _is_pooled(frame):
        yield "Pooled is what the ranking counts: `same_model_as` shares out the mistakes."
    if scored.waiting_minutes.isna().any():
        yield "Where a wait is unknown the minutes assume the mean, or leave waiting out if a configuration has none."


def _notes_on_run(episodes: EpisodeTable) -> Iterator[str]:
    stored, info = Counter(episodes.rows.config), episodes.info
    if missing := (Counter(episodes.planned) - stored).total():
        yield f"Not stored yet: {count(missing, 'episode')}. The run is still going on, or was stopped."
    if info.drawing:
        yield "This run drew its tasks, so the ranking weighs them and is not the mean of these rows."
    if info.redone:
        yield f"Measured again with --redo: {listed(info.redone)}. The earlier episodes are in the run's redone/."
    if info.dropped:
        yield f"Left out, as no longer in the config: {listed(info.dropped)}."
