"""One trial, as any source gives it."""

from typing import NamedTuple

MAX_ROWS = 5_000_000
MAX_CONFIGS = 100
MAX_SOURCE_BYTES = 1_000_000_000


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
