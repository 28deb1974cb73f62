"""apply_patch: the patch format that some models are trained to edit with. It accepts all that Codex's tool does."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from harness.records import Fault
from harness.text import excerpt, lines_of
from harness.tools.files import Files, edit_flags
from harness.tools.patch_parser import Hunk, Section, miss, parse_patch
from harness.tools.result import Mistake, Result

_PLAIN_PUNCTUATION = {
    **dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-"),
    **dict.fromkeys(range(0x2018, 0x201C), "'"),
    **dict.fromkeys(range(0x201C, 0x2020), '"'),
    **dict.fromkeys([0xA0, *range(0x2002, 0x200B), 0x202F, 0x205F, 0x3000], " "),
}
# From strict to lenient, as in Codex.
_COMPARISONS: tuple[Callable[[str], str], ...] = (
    lambda line: line.rstrip("\r\n"),
    str.rstrip,
    str.strip,
    lambda line: line.strip().translate(_PLAIN_PUNCTUATION),
)


def apply_patch(files: Files, patch: str) -> Result:
    try:
        plan = _plan(files, parse_patch(patch, padded_markers=False))
    except Mistake:
        plan = _plan(files, parse_patch(patch, padded_markers=True))
    for name in plan.deleted:
        files.delete(name)
    for name, content in plan.written.items():
        files.write(name, content)
    return Result(f"Patched {', '.join(sorted({*plan.deleted, *plan.written}))}.", flags=sorted(plan.flags))


@dataclass
class _Plan:
    """What a patch will do. All is checked first, so that no write fails with half of the patch applied."""

    files: Files
    deleted: set[str] = field(default_factory=set)
    written: dict[str, str] = field(default_factory=dict)
    flags: set[str] = field(default_factory=set)

    def name(self, path: str) -> str:
        own = self.files.own_name(path)
        return own if own in self.deleted else self.files.target_name(path)

    def read(self, path: str) -> str:
        name = self.name(path)
        if name in self.written:
            return self.written[name]
        if name in self.deleted:
            raise _bad_path(f"{path} is deleted earlier in the patch.")
        return self.files.read(path)

    def write(self, path: str, before: str, after: str) -> None:
        name = self.name(path)
        folders = [str(parent) for parent in PurePosixPath(name).parents]
        if (
            self._kind(name) not in (None, "file")
            or any(self._kind(folder) not in (None, "folder") for folder in folders)
            or any(other.startswith(f"{name}/") for other in self.written)
        ):
            raise _bad_path(f"{path} cannot be a regular file.")
        self.written[name] = after
        self.flags.update(edit_flags(before, after))

    def delete(self, path: str) -> None:
        name = self.files.own_name(path)
        if self._kind(name) not in ("file", "link"):
            raise _bad_path(f"{path} is not a file.")
        self.written.pop(name, None)
        if self.files.kind(name):
            self.deleted.add(name)

    def _kind(self, name: str) -> str | None:
        if name in self.written:
            return "file"
        return None if name in self.deleted else self.files.kind(name)


def _plan(files: Files, sections: list[Section]) -> _Plan:
    plan = _Plan(files)
    for section in sections:
        path = section.path
        if section.action == "Add":
            plan.write(path, "", section.new_text())
        elif section.action == "Delete":
            plan.delete(path)
        else:
            before = plan.read(path)
            if not (any(section.lines) or section.move_to):
                raise miss(f"the patch has no lines for {path}.")
            after = _updated(path, before, section.hunks())
            if section.move_to and plan.name(section.move_to) != plan.name(path):
                plan.delete(path)
            plan.write(section.move_to or path, before, after)
    return plan


def _bad_path(reason: str) -> Mistake:
    return Mistake(Fault.BAD_PATH, f"{reason} No file was changed.")


def _updated(path: str, text: str, hunks: list[Hunk]) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    added_newline = newline if text and not text.endswith("\n") else ""
    lines, position = list(lines_of(text + added_newline)), 0
    appended: list[str] = []
    for hunk in hunks:
        for anchor in hunk.anchors:
            if (found := _find(lines, [anchor], position)) is None:
                raise _no_match(path, [anchor])
            position = found + 1
        placed, position = _place(path, lines, hunk, position)
        if not (placed.old or placed.anchors):
            appended += [line + newline for _, line in placed.lines]
            continue
        for sign, line in placed.lines:
            if sign == "-":
                del lines[position]
                continue
            if sign == "+":
                lines.insert(position, line + newline)
            position += 1
    return "".join(lines + appended).removesuffix(added_newline)


def _place(path: str, lines: list[str], hunk: Hunk, position: int) -> tuple[Hunk, int]:
    """The reading of the hunk that fits the file, and the line at which it starts."""
    readings = [hunk, _without_last_blank(hunk)] if hunk.old[-1:] == [""] else [hunk]
    # A hunk may repeat its anchor as its first line of context.
    for start in (position, position - 1) if hunk.anchors else (position,):
        for reading in readings:
            old = reading.old
            if not old:
                return reading, position
            found = _find(lines, old, max(len(lines) - len(old), 0) if hunk.at_end else start)
            if found is not None:
                return reading, found
    raise _no_match(path, hunk.old)


def _without_last_blank(hunk: Hunk) -> Hunk:
    """Models often write the line break that ends a file as one more, blank line."""
    lines = list(hunk.lines)
    last_old = max(index for index, (sign, _) in enumerate(lines) if sign != "+")
    if lines[last_old][0] == "-":
        del lines[last_old]
    else:
        lines[last_old] = ("+", "")
    if lines[-1:] == [("+", "")]:
        lines.pop()
    return replace(hunk, lines=lines)


def _find(lines: list[str], wanted: list[str], start: int) -> int | None:
    for key in _COMPARISONS:
        have, want = [key(line) for line in lines], [key(line) for line in wanted]
        for index in range(start, len(lines) - len(want) + 1):
            if have[index] == want[0] and have[index : index + len(want)] == want:
                return index
    return None


def _no_match(path: str, wanted: list[str]) -> Mistake:
    return miss(f"these lines have 0 matches in {path}, after any earlier hunk: {excerpt(' / '.join(wanted), 200)}")
