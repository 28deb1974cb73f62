"""The cache: what it holds, and the locks that make it safe to share."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Literal, get_args

from platformdirs import user_cache_path

from harness.errors import UsageError
from harness.temporary import remove_tree

Part = Literal["environments", "patches", "checks", "repositories", "toolchains", "downloads", "files", "locks"]


def cache_root() -> Path:
    named = os.environ.get("BREAKEVEN_CACHE")
    return (Path(named).expanduser() if named else user_cache_path("breakeven")).resolve()


def cache_folder(part: Part) -> Path:
    folder = cache_root() / part
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unusable(error) from None
    return folder


def cache_key(*facts: object) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True, default=str).encode()).hexdigest()[:24]


@contextmanager
def locked(key: str) -> Iterator[None]:
    """Waits for any other thread or process that is making the same thing."""
    import fcntl  # here, so that reading a run needs nothing that is Unix-only

    with _open_lock(cache_folder("locks") / key) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def unfinished_folder(folder: Path) -> Path:
    return folder.with_suffix(".partial")


@contextmanager
def atomic_folder(folder: Path) -> Iterator[Path]:
    """A folder to fill, which becomes `folder` in one step if nothing is raised. Hold its lock."""
    unfinished = unfinished_folder(folder)
    remove_tree(unfinished)  # left by a build that was killed
    try:
        unfinished.mkdir()
        yield unfinished
        remove_tree(folder)
        unfinished.rename(folder)
    except OSError as error:
        raise _unusable(error) from None
    finally:
        remove_tree(unfinished)


@contextmanager
def cache_in_use() -> Iterator[None]:
    """Keeps `tasks clean` from removing what a run is using."""
    import fcntl

    with ExitStack() as stack:
        with suppress(OSError):  # tasks that need no build run without a cache
            cache_root().mkdir(parents=True, exist_ok=True)
            fcntl.flock(stack.enter_context((cache_root() / "in-use").open("a")), fcntl.LOCK_SH)
        yield


def clean_cache() -> tuple[Path, int]:
    """Returns the cache's folder, and the bytes that were freed. Anything else in that folder is left."""
    import fcntl

    root = cache_root()
    if not (root / "in-use").exists():  # it was never a cache, whatever its folders are called
        return root, 0
    with _open_lock(root / "in-use") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"{root}: another breakeven command is using this cache. Wait for it to end.") from None
        folders = [root / part for part in get_args(Part)]
        size = _disk_bytes(folders)
        for folder in folders:
            remove_tree(folder)
    return root, size


def _disk_bytes(folders: list[Path]) -> int:
    """A file with several hard links counts once."""
    sizes = {}
    for folder in folders:
        for parent, _, names in os.walk(folder):
            for name in names:
                stat = os.lstat(os.path.join(parent, name))
                sizes[stat.st_ino] = stat.st_blocks * 512
    return sum(sizes.values())


def _open_lock(path: Path) -> IO[str]:
    try:
        return path.open("a")
    except OSError as error:
        raise _unusable(error) from None


def _unusable(error: OSError) -> UsageError:
    return UsageError(
        f"{error.filename or cache_root()}: cannot be written ({error.strerror}). Free some space, as with "
        "`breakeven tasks clean`, or set BREAKEVEN_CACHE to another folder."
    )
