"""Finding the logs under the paths that were given, and handing each to its reader."""

import os
import sqlite3
import sys
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path

from harness.errors import UsageError
from harness.usage.ledger import Ledger
from harness.usage.readers.lines import read_lines
from harness.usage.readers.opencode_stores import is_storage, read_database, read_storage, read_tables

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# No other file in a folder is opened: agents keep their credentials beside their logs.
LOG_NAMES = ("*.jsonl", "*.jsonl.zst", "opencode*.db", "*tables.json")


def read_logs(paths: Sequence[Path]) -> Ledger:
    ledger = Ledger()
    found = {log.resolve() for path in paths for log in _logs_at(path, ledger)}
    # Originals before their copies: a name starts with its session's time, or with `agent-` for a sub-agent.
    for log in sorted(found, key=lambda log: (log.name.startswith("agent-"), log.name, log)):
        try:
            if _read(log, ledger):
                ledger.files += 1
            else:
                ledger.skipped.files += 1
        except (OSError, EOFError, zstd.ZstdError, sqlite3.Error):
            ledger.skipped.damaged_files += 1
    return ledger


def _logs_at(path: Path, ledger: Ledger) -> Iterator[Path]:
    def count_unreadable(_: OSError) -> None:
        ledger.skipped.damaged_files += 1

    if not os.path.isfile(path) and not os.path.isdir(path):
        raise UsageError(f"{path}: no such file or folder. Name an agent's log, or a folder that holds some.")
    if not os.access(path, os.R_OK):
        raise UsageError(f"{path}: cannot be read. Fix its permissions, or name a copy.")
    if path.is_file():
        yield path
    elif path.name == "message" and any(path.glob("ses_*")):
        raise UsageError(f"{path}: opencode's messages need their sessions and parts. Name the folder above it.")
    for parent, folders, names in os.walk(path, onerror=count_unreadable) if path.is_dir() else ():
        if "message" in folders and is_storage(Path(parent)):
            folders.clear()
            yield Path(parent)
        for name in names:
            if any(fnmatch(name, pattern) for pattern in LOG_NAMES):
                file = Path(parent, name)
                if os.path.isfile(file) and not file.is_symlink():  # a link may lead out of the given paths
                    yield file


def _read(log: Path, ledger: Ledger) -> bool:
    if log.is_dir():
        return read_storage(log, ledger)
    if log.suffix == ".json":
        return read_tables(log, ledger)
    if log.suffix in (".db", ".sqlite", ".sqlite3"):
        return read_database(log, ledger)
    with zstd.ZstdFile(log) if log.suffix == ".zst" else log.open("rb") as file:
        return read_lines(file, ledger)
