"""What a model changed in its workspace."""

import difflib
from dataclasses import dataclass
from pathlib import Path

from harness.suite import Task, content, files_in
from harness.text import clip, well_formed

MAX_DIFF_CHARS = 100_000
MAX_DIFFED_BYTES = 300_000


@dataclass(frozen=True)
class Changes:
    files: int
    diff: str


def changes(task: Task, root: Path) -> Changes:
    before, after = task.workspace, files_in(root)
    changed = [name for name in sorted({*before, *after}) if not _same(before.get(name), after.get(name))]
    diff = "".join(_diff(name, before.get(name), after.get(name)) for name in changed[:100])
    return Changes(len(changed), well_formed(clip(diff, MAX_DIFF_CHARS)))


def _same(old: Path | None, new: Path | None) -> bool:
    return bool(old and new and old.lstat().st_size == new.lstat().st_size and content(old) == content(new))


def _diff(name: str, old: Path | None, new: Path | None) -> str:
    sides = []
    for path in (old, new):
        try:
            small = path is None or path.lstat().st_size <= MAX_DIFFED_BYTES
            data = content(path) if path and small else b""
        except OSError:
            return f"Unreadable file {name} differs\n"
        if not small or b"\0" in data:
            return f"Large or binary file {name} differs\n"
        sides.append([line.decode(errors="replace") for line in data.splitlines(keepends=True)])
    lines = difflib.unified_diff(
        sides[0], sides[1], f"a/{name}" if old else "/dev/null", f"b/{name}" if new else "/dev/null"
    )
    return "".join(line if line.endswith("\n") else line + "\n" for line in lines)
