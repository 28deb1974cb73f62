"""Copies of a large workspace, for sandboxes with no overlay.

A copy outlives its episode. The next one replaces only the files that were touched, or that its own task has
differently: tasks from one repository share most files as hard links. No more copies are kept than were in use at once.
"""

import errno
import os
import stat
import subprocess
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from harness.sandbox import Sandbox, Workspace
from harness.suite import walk
from harness.temporary import TemporaryFolder, remove_tree
from harness.text import excerpt

Stamp = tuple[int, int, int]
"""A file's device, inode and change time. No program can alter the file and keep all three."""
_NAMES_PER_COMMAND = 200


def stamp(entry: os.stat_result) -> Stamp:
    return entry.st_dev, entry.st_ino, entry.st_ctime_ns


class _Spare:
    """A copy between two episodes."""

    def __init__(self, workspace: Workspace, source: Path, originals: dict[str, Stamp]) -> None:
        self.source, self.originals, self.stamps = source, originals, workspace.stamps
        folder = TemporaryFolder()
        weakref.finalize(self, folder.close)
        self.root = workspace.root.rename(folder.path / "workspace")


_spares: weakref.WeakKeyDictionary[Sandbox, list[_Spare]] = weakref.WeakKeyDictionary()
_lock = threading.Lock()


def fill_with_copy(workspace: Workspace, source: Path, sandbox: Sandbox) -> None:
    """Makes the empty workspace a copy of `source`, and notes the stamp of each file in it."""
    entries = dict(_entries(source))
    originals = {name: stamp(entry) for name, entry in entries.items() if not stat.S_ISDIR(entry.st_mode)}
    kept: dict[str, Stamp | None] = {}
    if spare := _take_spare(sandbox, source):
        # Entry by entry, so that the root is a new folder.
        for name in os.listdir(spare.root):
            with suppress(OSError):  # what a command has locked is left to go with the spare
                (spare.root / name).rename(workspace.root / name)
        kept = _prune(workspace.root, source, entries, spare)
        missing = [name for name in entries if name not in kept and ("/" not in name or os.path.dirname(name) in kept)]
        for start in range(0, len(missing), _NAMES_PER_COMMAND):
            _copy(source, ["--parents", "--", *missing[start : start + _NAMES_PER_COMMAND]], workspace.root)
    else:
        copy_tree(source, workspace.root)
    stamps = {name: kept.get(name) or stamp(os.lstat(f"{workspace.root}/{name}")) for name in originals}
    # A file that was copied in this tick of the clock could be changed in it too.
    (workspace.folder / "filled").touch()
    now_ns = (workspace.folder / "filled").stat().st_ctime_ns
    workspace.stamps = {name: one if one[2] < now_ns else None for name, one in stamps.items()}
    if sandbox.ends_every_process:  # or a stray one could write in a later episode's files
        workspace.on_close = partial(_keep_spare, sandbox, source, originals)


def copy_tree(source: Path, target: Path) -> None:
    _copy(source, [f"{source.absolute()}/."], target)


def _copy(folder: Path, arguments: Sequence[str], target: Path) -> None:
    # Not `cp -a`, which would keep the cache's hard links, so that editing one file changed its twins.
    done = subprocess.run(["cp", "-RPp", *arguments, target], cwd=folder, capture_output=True)
    if done.returncode:
        raise OSError(errno.EIO, excerpt(done.stderr.decode(errors="replace")), str(folder))


def _entries(folder: Path) -> Iterator[tuple[str, os.stat_result]]:
    return ((name, entry.stat(follow_symlinks=False)) for name, entry in walk(folder, skipped=frozenset()))


def _prune(root: Path, source: Path, wanted: dict[str, os.stat_result], spare: _Spare) -> dict[str, Stamp | None]:
    """Removes all that is not as `source` has it. Returns the rest, with the stamps of the files."""
    kept: dict[str, Stamp | None] = {}
    for name, entry in _entries(root):
        original = wanted.get(name)
        if not stat.S_ISDIR(entry.st_mode):
            if original and (spare.originals.get(name), spare.stamps.get(name)) == (stamp(original), stamp(entry)):
                kept[name] = stamp(entry)
            else:
                os.unlink(root / name)
        elif original and original.st_mode == entry.st_mode and _same_attributes(f"{root}/{name}", f"{source}/{name}"):
            kept[name] = None
        else:
            remove_tree(root / name)
    return kept


def _same_attributes(folder: str, original: str) -> bool:
    try:
        return os.listxattr(folder) == os.listxattr(original)
    except OSError as error:
        return error.errno == errno.ENOTSUP


def _take_spare(sandbox: Sandbox, source: Path) -> _Spare | None:
    with _lock:
        spares = _spares.get(sandbox, [])
        spares.sort(key=lambda spare: spare.source == source)
        return spares.pop() if spares else None


def _keep_spare(sandbox: Sandbox, source: Path, originals: dict[str, Stamp], workspace: Workspace) -> None:
    with suppress(OSError), _lock:  # the copy then goes with its workspace
        workspace.root.chmod(0o700)
        _spares.setdefault(sandbox, []).append(_Spare(workspace, source, originals))
