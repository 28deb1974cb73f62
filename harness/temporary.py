"""Temporary folders that the next run clears, if the process that made them was killed."""

import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

_PREFIX = "breakeven-tmp-"


class TemporaryFolder:
    """Its process holds a lock on it, which the kernel releases however that process ends."""

    def __init__(self) -> None:
        made = Path(tempfile.mkdtemp(prefix="breakeven-new-")).resolve()
        self._lock: int | None = lock_folder(made)
        # Named only once it is locked, or another run could take it for abandoned.
        self.path = made.rename(made.with_name(_PREFIX + made.name.removeprefix("breakeven-new-")))

    def close(self) -> None:
        if self._lock is not None:
            remove_tree(self.path)
            os.close(self._lock)
            self._lock = None


def clear_abandoned_folders() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):  # in use, or just removed
            if not folder.is_symlink() and folder.stat().st_uid == os.getuid():
                lock = lock_folder(folder)
                remove_tree(folder)
                os.close(lock)


def lock_folder(folder: Path) -> int:
    """The descriptor that holds the lock. Raises BlockingIOError if another has it."""
    import fcntl  # here, so that reading a run needs nothing that is Unix-only

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor


def unlock_tree(folder: Path) -> None:
    """Undo any chmod by which a command shut the harness out. `chmod -R` follows no links."""
    subprocess.run(["chmod", "-R", "u+rwX", folder], capture_output=True, check=False)


def remove_tree(folder: Path) -> None:
    """Whatever its permissions and its depth."""
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        if not os.path.lexists(folder):
            return
        unlock_tree(folder)
        subprocess.run(["rm", "-rf", folder], capture_output=True, check=False)
