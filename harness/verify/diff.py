"""What a model changed in its workspace."""

from dataclasses import dataclass
from pathlib import Path

import pygit2

from harness.suite import Task, content, files_in
from harness.text import clip, well_formed

MAX_DIFF_CHARS = 100_000
MAX_DIFFED_BYTES = 1_000_000
MAX_DIFFED_FILES = 100


@dataclass(frozen=True)
class Changes:
    names: list[str]
    """Of the files that were added, changed or deleted."""
    diff: str


def changes(task: Task, root: Path) -> Changes:
    before, after = task.workspace, files_in(root)
    names = [name for name in sorted({*before, *after}) if not _same(before.get(name), after.get(name))]
    diff = "".join(_diff(name, before.get(name), after.get(name)) for name in names[:MAX_DIFFED_FILES])
    return Changes(names, well_formed(clip(diff, MAX_DIFF_CHARS)))


def _same(old: Path | None, new: Path | None) -> bool:
    return bool(old and new and old.lstat().st_size == new.lstat().st_size and content(old) == content(new))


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
