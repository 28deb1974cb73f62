"""Reading the patch format of Codex's apply_patch tool, with all the slack that Codex gives it."""

import re
from dataclasses import dataclass, field

from harness.records import Fault
from harness.text import excerpt
from harness.tools.result import Mistake

_HEREDOC_STARTS = ("<<EOF", "<<'EOF'", '<<"EOF"')
_FILE_HEADER = re.compile(r"\*\*\* (Add|Update|Delete) File:(.*)")
_HUNK_HEADER = re.compile(r"@@( -[\d,]+ \+[\d,]+ @@)? ?")


@dataclass
class Hunk:
    anchors: list[str] = field(default_factory=list)
    lines: list[tuple[str, str]] = field(default_factory=list)
    """Each line's sign and text."""
    at_end: bool = False

    @property
    def old(self) -> list[str]:
        return [text for sign, text in self.lines if sign != "+"]


@dataclass
class Section:
    """The part of a patch that is about one file."""

    action: str
    path: str
    lines: list[str] = field(default_factory=list)
    move_to: str | None = None

    def new_text(self) -> str:
        if any(line and not line.startswith("+") for line in self.lines):
            raise miss(f"every line of the new file {self.path} must start with +.")
        return "".join(f"{line[1:]}\n" for line in _without_empty_ends(self.lines))

    def hunks(self) -> list[Hunk]:
        hunks = [Hunk()]
        for line in _without_empty_ends(self.lines):
            if header := _HUNK_HEADER.match(line):
                if hunks[-1].lines:
                    hunks.append(Hunk())
                if anchor := line[header.end() :].rstrip():
                    hunks[-1].anchors.append(anchor)
            elif line.rstrip() == "*** End of File":
                hunks[-1].at_end = True
            elif hunks[-1].at_end and not line.strip():
                continue
            elif line[:1] in ("", " ", "-", "+"):
                hunks[-1].lines.append((line[:1] or " ", line[1:]))
            elif line.strip():
                raise miss(f"in {self.path}, a line starts with none of space, - and +: {excerpt(line, 80)}")
        return [hunk for hunk in hunks if hunk.anchors or any(sign != " " or text.strip() for sign, text in hunk.lines)]


def parse_patch(patch: str, *, padded_markers: bool) -> list[Section]:
    """Inside an update, a marker with a space before it is a line of context, unless `padded_markers` is set."""
    sections: list[Section] = []
    for line in _inside_envelope(patch):
        last = sections[-1] if sections else None
        in_update = last is not None and last.action == "Update"
        marker = line.strip() if padded_markers or not in_update else line.rstrip()
        if header := _FILE_HEADER.match(marker):
            sections.append(Section(header[1], header[2].strip()))
        elif last is None:
            if marker and not marker.startswith("*** Environment ID:"):  # there is only one environment here
                raise miss("each part of a patch must start with *** Add File:, *** Update File: or *** Delete File:.")
        elif in_update and marker.startswith("*** Move to:") and not any(last.lines):
            last.move_to = marker.removeprefix("*** Move to:").strip()
        else:
            last.lines.append(marker if in_update and marker == "*** End of File" else line)
    if not sections:
        raise miss("the patch names no file.")
    return sections


def miss(reason: str) -> Mistake:
    return Mistake(Fault.EDIT_MISS, f"{reason} No file was changed.")


def _inside_envelope(patch: str) -> list[str]:
    lines = re.split(r"\r?\n", patch.strip())
    if lines[0] in _HEREDOC_STARTS and lines[-1].endswith("EOF"):
        lines = lines[1:-1]
    if len(lines) < 2 or (lines[0].strip(), lines[-1].strip()) != ("*** Begin Patch", "*** End Patch"):
        raise miss("a patch must start with *** Begin Patch and end with *** End Patch.")
    return lines[1:-1]


def _without_empty_ends(lines: list[str]) -> list[str]:
    return "\n".join(lines).strip("\n").split("\n") if any(lines) else []
