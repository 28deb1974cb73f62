"""What a model changed in its workspace."""

from dataclasses import dataclass
from pathlib import Path

import pygit2

from harness.suite import Fix, Task, content
from harness.text import clip, well_formed

MAX_DIFF_CHARS = 100_000
MAX_DIFFED_BYTES = 1_000_000
MAX_DIFFED_FILES = 100


@dataclass(frozen=True)
class Changes:
    names: list[str]
    """Of the files that were added, changed or deleted."""
    diff: str


def changes(task: Task, changed: Fix) -> Changes:
    """In a repository, what git ignores is left out: running a project leaves caches and build products behind."""
    names = sorted([*changed.files, *changed.deletes])
    if task.environment:
        repository = pygit2.Repository(task.environment.workspace)
        names = [name for name in names if not _is_ignored(well_formed(name), repository)]
    diff = "".join(_diff(name, task.workspace.get(name), changed.files.get(name)) for name in names[:MAX_DIFFED_FILES])
    return Changes(names, well_formed(clip(diff, MAX_DIFF_CHARS)))


def _is_ignored(name: str, repository: pygit2.Repository) -> bool:
    return repository.path_is_ignored(name) and name not in repository.index


def _diff(name: str, old: Path | None, new: Path | None) -> str:
    try:
        if any(path and path.lstat().st_size > MAX_DIFFED_BYTES for path in (old, new)):
            return f"Large file {name} differs\n"
        patch = pygit2.Patch.create_from(content(old) if old else None, content(new) if new else None)
    except OSError:
        return f"Unreadable file {name} differs\n"
    if patch.delta.is_binary:
        return f"Binary file {name} differs\n"
    old_name, new_name = f"a/{name}" if old else "/dev/null", f"b/{name}" if new else "/dev/null"
    hunks = patch.data.decode(errors="replace").partition("\n@@")[2]  # after git's header, which has no real names
    return f"--- {old_name}\n+++ {new_name}\n" + (f"@@{hunks}" if hunks else "")
