"""The mock's edits as shell commands, for an agent that has no tool to make them with."""

import base64
import shlex
from pathlib import PurePosixPath

PART_CHARS = 6000
"""Quoted, that much still fits in one turn, and in one argument of a program."""
_REPLACE = (
    "import os, sys; path, old, new = sys.argv[1], *map({read}, sys.argv[2:]); text = open(path, 'rb').read(); "
    "old in text or sys.exit('no such text'); open(path, 'wb').write(text.replace(old, new))"
)


def read(path: str) -> str:
    return f"head -n 200 {_quoted(path)}"


def write(path: str, text: str) -> list[str]:
    return [f"mkdir -p {_quoted(str(PurePosixPath(path).parent))}", *_put(_quoted(path), text)]


def replace(path: str, old: str, new: str) -> list[str]:
    """Every sandbox has a Python: the task's, or else breakeven's."""
    if len(old + new) <= PART_CHARS and "\0" not in old + new:
        return [f'python3 -I -c "{_REPLACE.format(read="os.fsencode")}" {_quoted(path)} {shlex.join([old, new])}']
    program = _REPLACE.format(read="lambda name: open(name, 'rb').read()")
    return [*_put("~/old", old), *_put("~/new", new), f'python3 -I -c "{program}" {_quoted(path)} ~/old ~/new']


def patch(action: str, path: str, old: str, new: str) -> str:
    """Codex carries this command out itself. `action` is Add or Update."""
    lines = [*(f"-{line}" for line in old.splitlines()), *(f"+{line}" for line in new.splitlines())]
    body = "\n".join([f"*** {action} File: {path}", *(["@@"] if old else []), *lines])
    return f"apply_patch <<'PATCH'\n*** Begin Patch\n{body}\n*** End Patch\nPATCH"


def one_patch(patches: list[str]) -> str:
    """With each file named once, above all its hunks."""
    lines, last_file = [], ""
    for text in patches:
        file, *hunk = text.split("\n")[2:-2]
        lines += hunk if file == last_file else [file, *hunk]
        last_file = file
    frame = patches[0].split("\n")
    return "\n".join([*frame[:2], *lines, *frame[-2:]])


def _put(target: str, text: str) -> list[str]:
    commands = []
    for start in range(0, len(text) or 1, PART_CHARS):
        part, into = text[start : start + PART_CHARS], ">>" if start else ">"
        if "\0" in part:
            commands.append(f"echo {base64.b64encode(part.encode()).decode()} | base64 -d {into} {target}")
        else:
            commands.append(f"printf %s {shlex.quote(part)} {into} {target}")
    return commands


def _quoted(path: str) -> str:
    return shlex.quote(f"./{path}")
