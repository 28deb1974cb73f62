"""Taking some tasks' episodes out of a run, so that the tasks can be measured again."""

import os
import shutil
from collections import Counter
from collections.abc import Iterator, Set
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from harness.records import Charge, Episode
from harness.store.atomic import write_whole
from harness.store.reader import Run


def next_archive(folder: Path) -> Path:
    return next(path for number in count(1) if not os.path.lexists(path := folder / "redone" / str(number)))


@contextmanager
def setting_aside(run: Run, tasks: Set[str]) -> Iterator[Path]:
    """Gives a file of the other tasks' lines, to put in place of episodes.jsonl. Until then the run is as it was."""
    old = [(line, episode) for line, episode in run.stored_lines() if episode.task in tasks]
    episodes = [episode for episode in run.lines() if episode.task in tasks]  # at today's prices
    transcripts = {path for episode in episodes if (path := run.transcript_path(episode))}
    archive = _archive(run, old, transcripts)
    _keep_spending(run, episodes)
    rest = run.folder / ".episodes.jsonl.partial"
    try:
        with rest.open("wb") as file:
            file.writelines(line for line, episode in run.stored_lines() if episode.task not in tasks)
        for path in (rest, archive / "episodes.jsonl", run.folder / "spending.jsonl"):
            with path.open("ab") as file:
                os.fsync(file.fileno())  # a power cut must not find the old lines gone and their copies unwritten
        yield rest
    finally:
        rest.unlink(missing_ok=True)
    for path in transcripts:
        path.unlink()


def _archive(run: Run, old: list[tuple[bytes, Episode]], transcripts: Set[Path]) -> Path:
    """As a run directory of its own."""
    partial, keys = run.folder / "redone" / ".partial", {episode.key for _, episode in old}
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    (partial / "episodes.jsonl").write_bytes(b"".join(line for line, _ in old))
    for path in transcripts:
        copy = partial / path.relative_to(run.folder.resolve())
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    tasks = {task: run.info.tasks[task] for _, task, _ in sorted(keys) if task in run.info.tasks}
    planned = dict(Counter(config for config, _, _ in keys))
    info = run.info.model_copy(update={"tasks": tasks, "planned": planned, "drawing": None, "redoing": []})
    write_whole(partial / "run.json", info.model_dump_json(indent=2) + "\n")
    return partial.rename(next_archive(run.folder))


def _keep_spending(run: Run, episodes: list[Episode]) -> None:
    """A charge counts only once its episode is not stored, so nothing is counted twice if this is as far as it gets."""
    charges = run.unfinished() + [
        Charge.of(request, episode.config, episode.started_at or run.info.started_at)
        for episode in episodes
        for request in episode.requests
    ]
    write_whole(run.folder / "spending.jsonl", "\n".join(one.model_dump_json(exclude_none=True) for one in charges))
