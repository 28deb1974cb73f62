"""Writing files so that a failure leaves no half of one, and gives a clear error."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path

from harness.errors import BreakevenError, UsageError


def check_writable(folder: Path) -> None:
    """Before anything is spent on what will go there."""
    nearest = next(path for path in (folder, *folder.resolve().parents) if os.path.exists(path))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise UsageError(f"{folder}: cannot be written. Choose another --out.")


def write_whole(path: Path, text: str) -> None:
    """Readers see the old file or the new one, never half of either."""
    partial = path.with_name(f".{path.name}.partial")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_text(text, encoding="utf-8", newline="\n")
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BreakevenError(
            f"{path}: cannot be written ({error.strerror}). Free some space or fix the permissions, then run the "
            "same command again: finished episodes are kept."
        ) from None


def new_folder() -> Path:
    stamp = datetime.now().strftime("%Y-%m-%d_%H%M%S")
    names = (Path("reports", f"{stamp}-{number}" if number > 1 else stamp) for number in count(1))
    return next(name for name in names if not name.exists())
