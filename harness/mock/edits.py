"""The tool calls that turn a task's workspace into one of its fixes."""

import base64
import shlex
from difflib import SequenceMatcher
from pathlib import Path, PurePosixPath

from harness.suite import Task, content

Action = tuple[str, dict[str, object]]


def edits_by_file(task: Task, fix: dict[str, Path]) -> dict[str, list[Action]]:
    edits = {name: _edits(name, task.workspace.get(name), path) for name, path in fix.items()}
    return {name: actions for name, actions in edits.items() if actions}


def _edits(name: str, old_file: Path | None, new_file: Path) -> list[Action]:
    old_bytes, new_bytes = content(old_file) if old_file else None, content(new_file)
    if old_bytes == new_bytes:
        return []
    try:
        old, new = (old_bytes or b"").decode(), new_bytes.decode()
    except UnicodeDecodeError:
        folder, data = shlex.quote(str(PurePosixPath(name).parent)), base64.b64encode(new_bytes).decode()
        return [("run_command", {"command": f"mkdir -p {folder} && echo {data} | base64 -d > {shlex.quote(name)}"})]
    pairs = _replacements(old, new) if old else []
    if not pairs or sum(len(before) + len(after) for before, after in pairs) > len(new):
        return [("write_file", {"path": name, "content": new})]
    return [("edit_file", {"path": name, "old_text": before, "new_text": after}) for before, after in pairs]


def _replacements(old: str, new: str) -> list[tuple[str, str]]:
    """With the least context that makes each one unambiguous when its turn comes."""
    old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    for context in (1, 2, 4, 8, 16):
        pairs, text = [], old
        for group in SequenceMatcher(None, old_lines, new_lines).get_grouped_opcodes(context):
            before = "".join(old_lines[group[0][1] : group[-1][2]])
            after = "".join(new_lines[group[0][3] : group[-1][4]])
            if not before or text.find(before) != text.rfind(before):
                break
            pairs.append((before, after))
            text = text.replace(before, after)
        if text == new:
            return pairs
    return []
