"""What a mined task says of itself: its instruction, and guesses at its kind and size."""

from dataclasses import dataclass
from typing import Any

from harness.taskgen import commit_heuristics as heuristics
from harness.taskgen.mining.changes import Change


@dataclass(frozen=True)
class Description:
    instruction: str
    labels: dict[str, Any]
    notes: list[str]
    """Comments for task.toml."""
    warning: str
    """Why the instruction may be unfair."""


def describe(change: Change) -> Description:
    text = heuristics.instruction(change.commit.message)
    sides = (
        files.text(*filter(wanted, change.lines))
        for wanted in (heuristics.is_source, heuristics.is_test)
        for files in (change.before, change.after)
    )
    thin = heuristics.why_thin(text, *sides)
    lines = sum(change.source_lines.values())
    labels = {
        "kind": heuristics.kind(text),
        "difficulty": "hard" if lines > 60 or len(change.source_lines) > 2 else "routine",
        "hand_minutes": min(5 * round((15 + lines / 2) / 5), 240),
        "tags": ["mined", "thin"] if thin else ["mined"],
    }
    notes = ["The labels and hand_minutes are guesses from its message and size: edit them."]
    if thin:
        notes.append(f"Thin: {thin}. Improve instruction.md, then remove the tag.")
    return Description(text, labels, notes, thin)
