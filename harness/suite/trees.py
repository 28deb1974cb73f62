"""Walking trees of files that may hold anything, links included."""

import os
from collections.abc import Iterator, Mapping, Set
from pathlib import Path

# Left behind by Python, pip, git and file browsers; no part of a task or of a model's work.
LITTER = frozenset({"__pycache__", ".pytest_cache", ".git", ".DS_Store"})
INSTALLED = frozenset({"node_modules", ".venv", ".tox"})
"""Where a task's `setup` may have put dependencies."""


def walk(folder: Path, skipped: Set[str] = LITTER) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Every entry with its relative name, at any depth. Neither links nor `skipped` folders are entered."""
    pending = [(str(folder), "")]
    while pending:
        directory, prefix = pending.pop()
        try:
            entries = list(os.scandir(directory))
        except OSError:
            continue
        for entry in entries:
            yield prefix + entry.name, entry
            if entry.name not in skipped and entry.is_dir(follow_symlinks=False):
                pending.append((entry.path, f"{prefix}{entry.name}/"))


def files_in(folder: Path) -> dict[str, Path]:
    """Regular files and symlinks by relative name, sorted."""
    files = {
        name: Path(entry.path)
        for name, entry in walk(folder)
        if entry.name not in LITTER and (entry.is_symlink() or entry.is_file())
    }
    return dict(sorted(files.items()))


class Tree(Mapping[str, Path]):
    """The same as `files_in`, but it holds no list, and looking a name up does not walk the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __getitem__(self, name: str) -> Path:
        path, parts = self.folder, name.split("/")
        for part in parts:
            if part in LITTER or (path != self.folder and os.path.islink(path)):
                raise KeyError(name)
            path /= part
        if not (os.path.islink(path) or os.path.isfile(path)):
            raise KeyError(name)
        return path

    def __iter__(self) -> Iterator[str]:
        return iter(files_in(self.folder))

    def __len__(self) -> int:
        return len(files_in(self.folder))


def content(path: Path) -> bytes:
    return os.fsencode(f"link to {os.readlink(path)}\n") if path.is_symlink() else path.read_bytes()
