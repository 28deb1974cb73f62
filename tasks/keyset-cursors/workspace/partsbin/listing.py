from dataclasses import dataclass

from . import sorting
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
