"""The columns that a table may have."""

import re
from collections.abc import Iterator

from harness.importers.cells import plain

COLUMNS = (
    "config",
    "task",
    "trial",
    "wait_seconds",
    "passed",
    "outcome",
    "hand_minutes",
    "cost_usd",
    "kind",
    "difficulty",
    "attempt",
)
OPTIONAL_FROM = COLUMNS.index("hand_minutes")
Rows = Iterator[tuple[int, list[str]]]
"""Each row's line number, and its cells in the order of COLUMNS."""


def column_name(heading: str) -> str:
    """Ours, however the heading spells it. Any other heading stays as it is."""
    squeezed = re.sub(r"[\W_]", "", plain(heading).lower())
    return next((name for name in COLUMNS if name.replace("_", "") == squeezed), plain(heading))
