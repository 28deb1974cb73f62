"""Checked values from a row of a log."""

from datetime import UTC, datetime
from pathlib import PureWindowsPath
from typing import Any

from harness.text import excerpt, well_formed

Row = dict[str, Any]
# What reading a row of an unknown shape raises. Such a row is skipped and counted.
BAD_ROW = (LookupError, TypeError, ValueError, AttributeError, OverflowError)

_EARLIEST, _LATEST = (datetime(year, 1, 1, tzinfo=UTC).timestamp() for year in (2020, 2100))


def timestamp(value: str | float) -> float:
    """Seconds since 1970, from ISO 8601 or from milliseconds."""
    seconds = datetime.fromisoformat(value).timestamp() if isinstance(value, str) else value / 1000
    if not _EARLIEST < seconds < _LATEST:
        raise ValueError("not a plausible time")
    return seconds


def token_count(counts: Row | None, key: str) -> int:
    value = (counts or {}).get(key) or 0
    if type(value) is not int or not 0 <= value < 10**12:
        raise ValueError("not a count")
    return value


def logged_cost(value: float | None) -> float | None:
    """Agents write 0 where they know no price."""
    return value if value and 0 < value < 10**6 else None


def short_name(value: str) -> str:
    """Of a model or a tier. A local server may name a model by its path, which is left out."""
    if value.startswith(("/", "~", "\\")) or value[1:3] in (":\\", ":/"):
        value = PureWindowsPath(value).name
    return excerpt(well_formed(value), 100)
