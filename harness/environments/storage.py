"""Keeping built environments small: files with the same content are hard links to one copy."""

import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from harness.environments.cache import cache_folder
from harness.temporary import remove_tree

FILE_TIME = 1_577_836_800
"""Links share their time, so every file gets this one. Bytecode records it, and so stays valid."""
MAX_RELOCATED_BYTES = 1_000_000


def _regular_files(folder: Path) -> Iterator[str]:
    for parent, _, names in os.walk(folder):
        for name in names:
            path = os.path.join(parent, name)
            if stat.S_ISREG(os.lstat(path).st_mode):
                yield path


def remove_bytecode(folder: Path) -> None:
    for parent, folders, _ in os.walk(folder):
        if "__pycache__" in folders:
            folders.remove("__pycache__")
            remove_tree(Path(parent, "__pycache__"))


def reset_times(folder: Path) -> None:
    for path in _regular_files(folder):
        os.utime(path, (FILE_TIME, FILE_TIME))


def share_files(folder: Path) -> None:
    """Safe because nothing writes a built environment: an episode gets an overlay or a copy."""
    store = cache_folder("files")
    for path in _regular_files(folder):
        with open(path, "rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
            shared = f"{store}/{digest}-{os.fstat(file.fileno()).st_mode:o}"
        with suppress(OSError):  # a file system with no hard links, or none left for this file
            try:
                os.link(path, shared)
            except FileExistsError:
                if not os.path.samefile(shared, path):
                    os.link(shared, f"{folder}.link")
                    os.replace(f"{folder}.link", path)


def remove_unshared_files() -> None:
    """Those that no environment links to any more."""
    for entry in os.scandir(cache_folder("files")):
        with suppress(FileNotFoundError):
            if entry.stat().st_nlink == 1:
                os.unlink(entry.path)


def files_naming_folder(folder: Path) -> list[str]:
    """The text files and links below `folder` that hold its path, as scripts and editable installs do."""
    path, found = os.fsencode(folder), []
    for parent, folders, names in os.walk(folder):
        for entry in (Path(parent, name) for name in (*folders, *names)):
            if entry.is_symlink():
                text = os.fsencode(os.readlink(entry))
            elif entry.is_file() and entry.stat().st_size <= MAX_RELOCATED_BYTES:
                text = entry.read_bytes()
            else:
                continue
            if path in text and b"\0" not in text:
                found.append(str(entry.relative_to(folder)))
    return found
