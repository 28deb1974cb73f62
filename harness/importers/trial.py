"""One trial, as any source gives it."""

from datetime import datetime
from typing import Any, NamedTuple

MAX_ROWS = 5_000_000
MAX_CONFIGS = 100
MAX_SOURCE_BYTES = 1_000_000_000
MAX_AMOUNT = 1e12


class Trial(NamedTuple):
    """The fields are those of an Episode. With no trial, it takes the next free number."""

    config: str
    task: str
    trial: int | None
    outcome: str
    wait_seconds: float | None
    hand_minutes: float | None = None
    cost_usd: float | None = None
    kind: str | None = None
    difficulty: str | None = None
    error: str | None = None
    attempts: list[dict[str, Any]] | None = None
    assumed_silent: bool | None = None


def amount(value: Any) -> float | None:
    """A time or a cost from a log. It is unknown unless it is a plausible number."""
    if type(value) in (int, float) and 0 <= value < MAX_AMOUNT:
        return float(value)
    return None


def seconds_between(start: str | None, end: str | None) -> float | None:
    if not start or not end:
        return None
    return amount((datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds())


def total(parts: list[float | None]) -> float | None:
    """Unknown unless every part is known."""
    return None if not parts or None in parts else sum(filter(None, parts), 0.0)
