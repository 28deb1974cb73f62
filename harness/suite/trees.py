"""Walking and copying trees of files that may hold anything, links included."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from harness.temporary import remove_tree

# Left behind by Python, pip, git and file browsers; no part of a task or of a model's work.
LITTER = frozenset({"__pycache__", ".pytest_cache", ".git", ".DS_Store"})


def walk(folder: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Every entry with its relative name, at any depth. Neither links nor litter are entered."""
    pending = [(str(folder), "")]
    while pending:
        directory, prefix = pending.pop()
        try:
            entries = list(os.scandir(directory))
        except OSError:
            continue
        for entry in entries:
            yield prefix + entry.name, entry
            if entry.name not in LITTER and entry.is_dir(follow_symlinks=False):
                pending.append((entry.path, f"{prefix}{entry.name}/"))


def files_in(folder: Path) -> dict[str, Path]:
    """Regular files and symlinks by relative name, sorted."""
    files = {
        name: Path(entry.path)
        for name, entry in walk(folder)
        if entry.name not in LITTER and (entry.is_symlink() or entry.is_file())
    }
    return dict(sorted(files.items()))


def content(path: Path) -> bytes:
    return os.fsencode(f"link to {os.readlink(path)}\n") if path.is_symlink() else path.read_bytes()


def lay_over(root: Path, files: dict[str, Path]) -> None:
    """Copy files into root. Whatever is in the way is removed, so that no link leads a write elsewhere."""
    for name, source in files.items():
        target = root
        *folders, leaf = name.split("/")
        for folder in folders:
            target /= folder
            if target.is_symlink() or not target.is_dir():
                target.unlink(missing_ok=True)
                target.mkdir()
        remove(target := target / leaf)
        shutil.copyfile(source, target, follow_symlinks=False)
        if not source.is_symlink() and source.stat().st_mode & 0o100:
            target.chmod(0o755)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        remove_tree(path)
    else:
        path.unlink(missing_ok=True)


def remove_within(root: Path, name: str) -> None:
    """Unless a link on the way leads somewhere else."""
    if Path(os.path.realpath((root / name).parent)) == (root / name).parent and (root / name).parent.is_dir():
        remove(root / name)
