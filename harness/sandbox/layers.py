"""A workspace's files, read and written from outside the sandbox.

With copy-on-write, a command sees an overlay of two folders: the task's files below, which never change, and the
episode's changes above. The overlay is mounted only inside each command, so this module reads and writes the two
folders in the kernel's own format. A plain workspace is the same with no lower folder.
"""

import errno
import os
import shutil
import stat
from collections import deque
from collections.abc import Iterable, Iterator, Set
from pathlib import Path, PurePosixPath

from harness.temporary import remove_tree

MAX_LINKS = 40
_OPAQUE = "user.overlay.opaque"
"""Marks an upper folder that hides the lower one of the same name. A deleted entry is a character device."""


class OutsideError(Exception):
    def __init__(self) -> None:
        super().__init__("the path leads out of the workspace")


class Layers:
    """A name is relative to the root, with "" for the root itself. Only `resolve` follows links."""

    def __init__(self, upper: Path, lower: Path | None = None) -> None:
        self.upper, self.lower = upper, lower

    def resolve(self, path: str, visible_root: str) -> str:
        """The name that a command would reach by this path. It need not exist."""
        done: list[str] = []
        pending, links = deque(_parts_within(path, visible_root)), 0
        while pending:
            part = pending.popleft()
            if part == "..":
                if not done:
                    raise OutsideError
                done.pop()
                continue
            entry = self.find("/".join([*done, part]))
            if entry is None or not entry.is_symlink():
                done.append(part)
                continue
            links += 1
            if links > MAX_LINKS:
                raise OutsideError
            target = os.readlink(entry)
            pending.extendleft(reversed(_parts_within(target, visible_root)))
            if os.path.isabs(target):
                done.clear()
        return "/".join(done)

    def find(self, name: str) -> Path | None:
        """Where the file, link or folder really is."""
        return next(iter(self.stack(name)), None)

    def stack(self, name: str) -> list[Path]:
        """The real entries that make up this one, the upper first. Only a folder can have two."""
        stack = [self.upper, self.lower] if self.lower else [self.upper]
        for part in PurePosixPath(name).parts:
            stack = self._child(stack, part)
        return stack

    def children(self, name: str) -> dict[str, Path]:
        """A folder's entries by their own names, sorted."""
        return {part: stack[0] for part, stack in self._children(self.stack(name))}

    def files(self, name: str, skipped: Set[str]) -> Iterator[str]:
        """The regular files and links at or below `name`, shallow ones first. It reads only as far as it is asked."""
        # Each item is one folder's entries, which are looked at only when their turn comes.
        pending: deque[tuple[str, Iterable[tuple[str, list[Path]]]]] = deque([("", [(name, self.stack(name))])])
        while pending:
            prefix, entries = pending.popleft()
            for part, stack in entries:
                mode = _mode(stack[0]) if stack else 0
                if stat.S_ISDIR(mode):
                    pending.append((f"{prefix}{part}/" if part else "", self._children(stack, skipped)))
                elif stat.S_ISREG(mode) or stat.S_ISLNK(mode):
                    yield prefix + part

    def write(self, name: str, data: bytes) -> None:
        """Keeps the file's mode. Raises NotADirectoryError if a file is in the way."""
        old, target = self.find(name), self._make_parents(name)
        if old != target:
            target.unlink(missing_ok=True)  # the mark of a deleted file
        target.write_bytes(data)
        if old and old != target:
            shutil.copymode(old, target)

    def put(self, name: str, source: Path) -> None:
        """Copy a file or link here. Whatever is in the way is removed, so that no link leads the write elsewhere."""
        for parent in map(str, reversed(PurePosixPath(name).parents[:-1])):
            found = self.find(parent)
            if found and not stat.S_ISDIR(_mode(found)):
                self.remove(parent)
        target = self._make_parents(name)
        _delete(target)
        shutil.copyfile(source, target, follow_symlinks=False)
        if not source.is_symlink() and source.stat().st_mode & stat.S_IXUSR:
            target.chmod(0o755)

    def remove(self, name: str) -> None:
        if not PurePosixPath(name).parts or not self.find(name):
            return
        target = self._make_parents(name)
        _delete(target)
        if self.find(name):  # the lower one shows through
            os.mknod(target, stat.S_IFCHR)

    def make_folder(self, name: str) -> Path:
        """With its parents. Returns where it is in the upper folder."""
        folder, stack = self.upper, self.stack("")
        for part in PurePosixPath(name).parts:
            folder, below = folder / part, self._child(stack, part)
            if below and not stat.S_ISDIR(_mode(below[0])):
                raise OSError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), name)
            if not below and os.path.lexists(folder):  # it was deleted, and what it held must stay so
                folder.unlink()
                folder.mkdir()
                os.setxattr(folder, _OPAQUE, b"y")
            folder.mkdir(exist_ok=True)
            stack = self._child(stack, part)
        return folder

    def _make_parents(self, name: str) -> Path:
        """Returns where `name` goes in the upper folder."""
        *parents, leaf = PurePosixPath(name).parts
        return self.make_folder("/".join(parents)) / leaf

    def _children(self, stack: list[Path], skipped: Set[str] = frozenset()) -> Iterator[tuple[str, list[Path]]]:
        parts: set[str] = set()
        for folder in stack:
            if stat.S_ISDIR(_mode(folder)) and os.access(folder, os.R_OK | os.X_OK):
                parts.update(os.listdir(folder))
        for part in sorted(parts - skipped):
            if below := self._child(stack, part):
                yield part, below

    def _child(self, stack: list[Path], part: str) -> list[Path]:
        found: list[Path] = []
        for folder in stack:
            entry = folder / part
            mode = _mode(entry) if stat.S_ISDIR(_mode(folder)) else 0
            if not mode:
                continue
            if stat.S_ISCHR(mode) or (found and not stat.S_ISDIR(mode)):
                break
            found.append(entry)
            if not stat.S_ISDIR(mode) or (len(stack) > 1 and _OPAQUE in os.listxattr(entry)):
                break
        return found


def _parts_within(path: str, visible_root: str) -> tuple[str, ...]:
    pure = PurePosixPath(path)
    if not pure.is_absolute():
        return pure.parts
    if not pure.is_relative_to(visible_root):
        raise OutsideError
    return pure.relative_to(visible_root).parts


def _mode(path: Path) -> int:
    """0 if there is nothing there, or it cannot be reached."""
    try:
        return os.lstat(path).st_mode
    except OSError:
        return 0


def _delete(path: Path) -> None:
    if stat.S_ISDIR(_mode(path)):
        remove_tree(path)
    else:
        path.unlink(missing_ok=True)
