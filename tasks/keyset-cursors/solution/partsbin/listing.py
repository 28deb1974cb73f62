from dataclasses import dataclass

from . import cursors, sorting
from .errors import BadRequest
from .filters import where
from .models import COLUMNS, SOURCE, Part

MAX_LIMIT = 200


@dataclass(frozen=True)
class OffsetPage:
    items: list
    total: int


def check_limit(limit):
    """Every list takes a limit from 1 to MAX_LIMIT."""
    if not isinstance(limit, int) or not 1 <= limit <= MAX_LIMIT:
        raise BadRequest(f"limit must be from 1 to {MAX_LIMIT}")


def by_offset(conn, *, sort="", filters=None, limit=20, offset=0):
    check_limit(limit)
    if offset < 0:
        raise BadRequest("offset must not be negative")
    order = sorting.order_by(sorting.parse(sort))
    condition, params = where(filters)
    rows = conn.execute(
        f"SELECT {COLUMNS} FROM {SOURCE} WHERE {condition} ORDER BY {order} LIMIT ? OFFSET ?",
        [*params, limit, offset],
    ).fetchall()
    total = conn.execute(f"SELECT count(*) FROM {SOURCE} WHERE {condition}", params).fetchone()[0]
    return OffsetPage([Part.from_row(row) for row in rows], total)


@dataclass(frozen=True)
class CursorPage:
    items: list
    next_cursor: str | None
    prev_cursor: str | None


def by_cursor(conn, *, sort="", filters=None, limit=20, after=None, before=None):
    check_limit(limit)
    if after is not None and before is not None:
        raise BadRequest("pass after or before, not both")
    keys = sorting.parse(sort)
    owner = cursors.scope(keys, filters)
    condition, params = where(filters)
    forward = before is None
    cursor = after if forward else before
    asked = None if cursor is None else cursors.decode(owner, keys, cursor)
    values = ", ".join(f"({key.field.sql}) AS key_{key.name}" for key in keys)

    def fetch(gap, later, count):
        seek, more = cursors.beyond(keys, gap, later) if gap else ("1", [])
        return conn.execute(
            f"SELECT {COLUMNS}, {values} FROM {SOURCE} WHERE ({condition}) AND {seek}"
            f" ORDER BY {sorting.order_by(keys, reverse=not later)} LIMIT ?",
            [*params, *more, count],
        ).fetchall()

    rows = fetch(asked, forward, limit)
    if not forward:
        rows.reverse()

    def edge(later):
        gap = asked
        if rows:
            row = rows[-1 if later else 0]
            gap = [row[f"key_{key.name}"] for key in keys], later
        return cursors.encode(owner, gap) if gap and fetch(gap, later, 1) else None

    return CursorPage([Part.from_row(row) for row in rows], edge(True), edge(False))
