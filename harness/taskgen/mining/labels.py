"""Guesses at a mined task's kind and size."""

from typing import Any

from harness.taskgen.instructions import hand_minutes, kind
from harness.taskgen.mining.changes import Change

NOTE = "The labels and hand_minutes are guesses from its message and size: edit them."


def guess_labels(change: Change) -> dict[str, Any]:
    lines = sum(change.source_lines.values())
    return {
        "kind": kind(change.subject),
        "difficulty": "hard" if lines > 60 or len(change.source_lines) > 2 else "routine",
        "hand_minutes": hand_minutes(lines),
        "tags": ["mined"],
    }
