"""The tool calls that turn a task's workspace into one of its fixes."""

import base64
import os
import shlex
from difflib import SequenceMatcher
from pathlib import Path, PurePosixPath

from harness.suite import Fix, Task, content

Action = tuple[str, dict[str, object]]
NO_FILE = ""
"""The key of the commands that come before any file's edits."""


def edits_by_file(task: Task, fix: Fix, *, whole: bool = False, after: Fix | None = None) -> dict[str, list[Action]]:
    """`after` is the fix that the workspace has now, if any."""
    now = {name: task.workspace.get(name) for name in fix.files} | (after.files if after else {})
    edits = {name: _edits(name, None if whole else now[name], path) for name, path in fix.files.items()}
    # First, since a new file may take the place of what is deleted.
    removal = {NO_FILE: [_command(f"rm -rf -- {shlex.join(fix.deletes)}")]} if fix.deletes else {}
    return removal | {name: actions for name, actions in edits.items() if actions}


def _command(text: str) -> Action:
    return "run_command", {"command": text}


def _edits(name: str, old_file: Path | None, new_file: Path) -> list[Action]:
    old_bytes, new_bytes = content(old_file) if old_file else None, content(new_file)
    target, make_folder = shlex.quote(f"./{name}"), f"mkdir -p {shlex.quote(f'./{PurePosixPath(name).parent}')}"
    if new_file.is_symlink():
        return [_command(f"{make_folder} && ln -sfn -- {shlex.quote(os.readlink(new_file))} {target}")]
    is_program, was_program = (bool(file and file.lstat().st_mode & 0o100) for file in (new_file, old_file))
    mode = [_command(f"chmod +x {target}")] if is_program and not was_program else []
    if old_bytes == new_bytes:
        return mode
    try:
        return _text_edits(name, (old_bytes or b"").decode(), new_bytes.decode()) + mode
    except UnicodeDecodeError:
        parts = [base64.b64encode(new_bytes[at : at + 60_000]).decode() for at in range(0, len(new_bytes), 60_000)]
        appends = [_command(f"echo {part} | base64 -d >> {target} # part {n}") for n, part in enumerate(parts)]
        return [_command(f"{make_folder} && : > {target}"), *appends, *mode]


def _text_edits(name: str, old: str, new: str) -> list[Action]:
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
