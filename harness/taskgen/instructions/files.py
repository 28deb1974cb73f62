"""A mined task's instruction on disk, with the tags and notes that describe it.

The commit's message is kept beside instruction.md. While the two are equal, no writer or user has been there.
"""

import hashlib
import re
from pathlib import Path

import tomlkit

from harness.config.parsing import read_text
from harness.errors import UsageError
from harness.store.atomic import write_whole
from harness.taskgen.instructions.fairness import Review
from harness.text import one_line

MESSAGE = "commit-message.md"
_TAGS = ("thin", "leaky", "model-written", "simulated")
_NOTE = re.compile(r"^# (?:Thin|Leaky|Model-written): .*\n", re.MULTILINE)


def save_message(folder: Path, message: str, found: Review) -> None:
    write_whole(folder / MESSAGE, f"{message}\n")
    _save(folder, message, found, [], [])


def save_issue(folder: Path, issue: str, found: Review, model: str | None) -> None:
    """`model` is None for a simulated one."""
    tags = ["model-written"] if model else ["model-written", "simulated"]
    _save(folder, issue, found, tags, [f"Model-written: instruction.md is by {model or _simulated_author(issue)}."])


def saved_message(folder: Path) -> str:
    return read_text(folder / MESSAGE).strip()


def mined_commit(folder: Path) -> str:
    if found := re.search(r"^# Mined from commit ([0-9a-f]{40,64})\b", read_text(folder / "task.toml"), re.MULTILINE):
        return found[1]
    raise UsageError("task.toml no longer says which commit this is. Add the line `# Mined from commit FULL_HASH.`")


def needs_writing(folder: Path, simulated: bool) -> bool:
    """A real writer also replaces what a simulated one wrote, unless that has been edited."""
    if not all((folder / name).is_file() for name in (MESSAGE, "instruction.md", "task.toml")):
        return False
    text = read_text(folder / "instruction.md").strip()
    return text == saved_message(folder) or (
        not simulated and _simulated_author(text) in read_text(folder / "task.toml")
    )


def _simulated_author(text: str) -> str:
    """It names the text by its hash, so that a later edit shows."""
    return f"a simulated model (text {hashlib.sha256(text.encode()).hexdigest()[:8]})"


def _save(folder: Path, text: str, found: Review, tags: list[str], notes: list[str]) -> None:
    settings = tomlkit.parse(_NOTE.sub("", read_text(folder / "task.toml")))
    settings["tags"] = [*(tag for tag in settings.get("tags", []) if tag not in _TAGS), *tags, *found.findings]
    advice = "Improve instruction.md, then remove the tag."
    notes = [*notes, *(f"{tag.capitalize()}: {reason}. {advice}" for tag, reason in found.findings.items())]
    # The mark goes first, so that a kill between the two leaves no model's text unmarked.
    write_whole(folder / "task.toml", "".join(f"# {one_line(note)}\n" for note in notes) + tomlkit.dumps(settings))
    write_whole(folder / "instruction.md", f"{text}\n")
