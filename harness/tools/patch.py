"""apply_patch: the patch format that some models are trained to edit with."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from harness.records import Fault
from harness.text import excerpt, lines_of
from harness.tools.files import Files, suspicions
from harness.tools.result import Mistake, Result

_FILE_HEADER = re.compile(r"^\*\*\* (Add|Update|Delete) File: *(.*?) *\r?$", re.MULTILINE)
# The tool that these models learnt on forgives whitespace at the ends of context lines, so this one does too.
_COMPARISONS: tuple[Callable[[str], str], ...] = (lambda line: line.rstrip("\r\n"), str.rstrip, str.strip)


@dataclass
class _Hunk:
    anchors: list[str] = field(default_factory=list)
    lines: list[tuple[str, str]] = field(default_factory=list)
    at_end: bool = False


def apply_patch(files: Files, patch: str) -> Result:
    patch = patch.strip()
    if not (patch.startswith("*** Begin Patch") and patch.endswith("*** End Patch")):
        raise _miss("a patch must start with *** Begin Patch and end with *** End Patch.")
    preamble, *sections = _FILE_HEADER.split(patch.removeprefix("*** Begin Patch").removesuffix("*** End Patch"))
    if preamble.strip() or not sections:
        raise _miss("each part of a patch must start with *** Add File:, *** Update File: or *** Delete File:.")
    staged: dict[str, str | None] = {}
    flags: list[str] = []
    for action, path, body in zip(sections[::3], sections[1::3], sections[2::3], strict=True):
        lines = [line.removesuffix("\r") for line in body.strip("\r\n").split("\n")] if body.strip() else []
        name = _writable(files, path)
        before = "" if action == "Add" else staged[name] if name in staged else files.read(path)
        if before is None:
            raise Mistake(Fault.BAD_PATH, f"{path} is deleted earlier in the patch. No file was changed.")
        if action == "Delete":
            staged[name] = None
            continue
        if moved := action == "Update" and bool(lines) and lines[0].startswith("*** Move to:"):
            staged[name], name = None, _writable(files, lines.pop(0).removeprefix("*** Move to:").strip())
        after = staged[name] = _added(path, lines) if action == "Add" else _updated(path, before, _hunks(path, lines))
        if action == "Update" and after == before and not moved:
            raise _miss(f"the patch makes no difference to {path}.")
        flags += suspicions(before, after)
    for name, content in staged.items():
        if content is None:
            files.resolve(name).unlink(missing_ok=True)
        else:
            files.write(name, content)
    return Result(f"Patched {', '.join(staged)}.", flags=sorted(set(flags)))


def _miss(reason: str) -> Mistake:
    return Mistake(Fault.EDIT_MISS, f"{reason} No file was changed.")


def _writable(files: Files, path: str) -> str:
    """The path's one true name. Checked now, so that no write fails with half of the patch applied."""
    file = files.resolve(path)
    if (file.exists() and not file.is_file()) or any(
        parent.exists() and not parent.is_dir() for parent in file.parents
    ):
        raise Mistake(Fault.BAD_PATH, f"{path} cannot be a regular file. No file was changed.")
    return str(file.relative_to(files.root))


def _added(path: str, lines: list[str]) -> str:
    if any(line and not line.startswith("+") for line in lines):
        raise _miss(f"every line of the new file {path} must start with +.")
    return "".join(f"{line[1:]}\n" for line in lines)


def _hunks(path: str, lines: list[str]) -> list[_Hunk]:
    hunks = [_Hunk()]
    for line in lines:
        if line.startswith("@@"):
            if hunks[-1].lines:
                hunks.append(_Hunk())
            if anchor := re.sub(r"^@@( -[\d,]+ \+[\d,]+ @@)?", "", line).strip():
                hunks[-1].anchors.append(anchor)
        elif line.strip() == "*** End of File":
            hunks[-1].at_end = True
        elif line[:1] in ("", " ", "-", "+"):
            hunks[-1].lines.append((line[:1] or " ", line[1:]))
        else:
            raise _miss(f"in {path}, a line starts with none of space, - and +: {excerpt(line, 80)}")
    return [hunk for hunk in hunks if hunk.lines]


def _updated(path: str, text: str, hunks: list[_Hunk]) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    added_newline = newline if text and not text.endswith("\n") else ""
    lines, position = list(lines_of(text + added_newline)), 0
    for hunk in hunks:
        for anchor in hunk.anchors:
            position = _find(path, lines, [anchor], position) + 1
        if old := [line for sign, line in hunk.lines if sign != "+"]:
            # A hunk may repeat its anchor as its first line of context.
            start = position - 1 if hunk.anchors else position
            if hunk.at_end:
                start = max(len(lines) - len(old), 0)
            position = _find(path, lines, old, start)
        elif not hunk.anchors:
            position = len(lines)
        for sign, line in hunk.lines:
            if sign == "-":
                del lines[position]
                continue
            if sign == "+":
                lines.insert(position, line + newline)
            position += 1
    return "".join(lines).removesuffix(added_newline)


def _find(path: str, lines: list[str], wanted: list[str], start: int) -> int:
    for key in _COMPARISONS:
        have, want = [key(line) for line in lines], [key(line) for line in wanted]
        for index in range(start, len(lines) - len(want) + 1):
            if have[index] == want[0] and have[index : index + len(want)] == want:
                return index
    raise _miss(f"these lines have 0 matches in {path}, after any earlier hunk: {excerpt(' / '.join(wanted), 200)}")
