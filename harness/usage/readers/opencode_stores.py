"""The three forms of opencode's data: its database, those tables as JSON, and its older storage folder."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import orjson

from harness.usage.ledger import Ledger
from harness.usage.readers.fields import BAD_ROW, Row
from harness.usage.readers.lines import parse_row
from harness.usage.readers.opencode import OpencodeReader

# The database also holds credentials, so nothing else is selected.
_COLUMNS = {
    "session": ("id", "parent_id", "permission"),
    "message": ("id", "session_id", "data"),
    "part": ("message_id", "data"),
}


def is_storage(folder: Path) -> bool:
    return any(folder.glob("message/ses_*"))


def read_storage(folder: Path, ledger: Ledger) -> bool:
    def rows() -> Iterator[tuple[str, Row | None]]:
        for table in _COLUMNS:
            for path in folder.glob(f"{table}/*/*.json"):
                if not any(step.is_symlink() for step in (path, *path.parents[:2])):
                    yield table, parse_row(path.read_bytes())

    return _read(rows(), ledger)


def read_database(path: Path, ledger: Ledger) -> bool:
    """Whether it is opencode's."""
    path = path.resolve()
    # Even a read-only connection would leave a write-ahead log beside a database that has none.
    mode = "mode=ro" if path.with_name(f"{path.name}-wal").exists() else "immutable=1"
    with closing(sqlite3.connect(f"{path.as_uri()}?{mode}", uri=True)) as database:
        database.text_factory = lambda text: text.decode(errors="replace")
        for table, columns in _COLUMNS.items():
            if not set(columns) <= {column[1] for column in database.execute(f"PRAGMA table_info({table})")}:
                return False
        rows = (
            (table, _from_columns(dict(zip(columns, values, strict=True))))
            for table, columns in _COLUMNS.items()
            for values in database.execute(f"SELECT {', '.join(columns)} FROM {table}")
        )
        return _read(rows, ledger)


def read_tables(path: Path, ledger: Ledger) -> bool:
    """Whether it holds opencode's tables."""
    tables = parse_row(path.read_bytes()) or {}
    if not all(isinstance(tables.get(table), list) for table in _COLUMNS):
        return False
    return _read(((table, _from_columns(row)) for table in _COLUMNS for row in tables[table]), ledger)


def _from_columns(columns: Any) -> Row | None:
    """As the storage folder has it."""
    try:
        data, permission = columns.get("data", {}), columns.get("permission")
        if isinstance(data, str | bytes) and (data := parse_row(data)) is None:
            return None
        return {
            **data,
            "id": columns.get("id"),
            "sessionID": columns.get("session_id"),
            "messageID": columns.get("message_id"),
            "parentID": columns.get("parent_id"),
            "permission": orjson.loads(permission) if isinstance(permission, str) else permission,
        }
    except BAD_ROW:
        return None


def _read(rows: Iterator[tuple[str, Row | None]], ledger: Ledger) -> bool:
    reader = OpencodeReader(ledger)
    readers = {"session": reader.session, "message": reader.message, "part": reader.part}
    try:
        for table, row in rows:
            if row is None:
                ledger.skipped.torn_lines += 1
                continue
            try:
                readers[table](row)
            except BAD_ROW:
                ledger.skipped.unknown_rows += 1
    finally:
        reader.close()
    return True
