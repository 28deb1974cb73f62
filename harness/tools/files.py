"""The file tools. They run outside the sandbox, so every path is resolved and must stay inside the workspace."""

import os
import re
import stat
from collections.abc import Iterable, Iterator, Set
from pathlib import Path

from harness.formatting import count
from harness.records import Fault
from harness.sandbox import Layers, OutsideError
from harness.suite import LITTER, walk
from harness.text import excerpt, lines_of
from harness.tools.result import Mistake, Result
from harness.tools.search import files_that_may_match, search_files

MAX_FILE_BYTES = 10_000_000
MAX_PATH_CHARS = 512
_NOTE_CHARS = 90
"""Room for the note that ends an output which does not fit."""
_KINDS = {stat.S_IFREG: "file", stat.S_IFDIR: "folder", stat.S_IFLNK: "link"}
_PLACEHOLDER = re.compile(r"^\s*(#|//|/\*|<!--)\s*(\.\.\.|…)?\s*\(?(the )?(rest|remaining|existing|previous)\b", re.I)


class Files:
    def __init__(self, layers: Layers, visible_root: str, limit: int, skipped: Set[str] = LITTER) -> None:
        """Listing and searching do not enter `skipped` folders, unless they start inside one."""
        self._layers, self._visible_root, self._limit, self._skipped = layers, visible_root, limit, skipped
        self._written: dict[str, int | None] = {}

    def list_files(self, path: str = ".") -> Result:
        names: list[str] = []
        room = self._limit - _NOTE_CHARS
        for name in self._layers.files(self._existing(path), self._skipped):
            if (room := room - len(name) - 1) < 0:
                return Result("\n".join([*sorted(names), "[Deeper files do not fit. Give a folder as the path.]"]))
            names.append(name)
        return Result("\n".join(sorted(names)) or "The folder is empty.")

    def read_file(self, path: str, start_line: float = 1, end_line: float | None = None) -> Result:
        lines = list(lines_of(self.read(path).encode(errors="surrogateescape").decode(errors="replace")))
        start, end = int(start_line), min(int(end_line or len(lines)), len(lines))
        if start > end:
            return Result(f"No lines in that range: {path} has {count(len(lines), 'line')}.")
        shown: list[str] = []
        room = self._limit - _NOTE_CHARS
        for line in lines[start - 1 : end]:
            if (room := room - len(line)) < 0 and shown:
                last = start + len(shown) - 1
                shown.append(f"[Lines {start}-{last} of {len(lines)}. Read on with start_line={last + 1}.]")
                break
            shown.append(line)
        return Result("".join(shown))

    def search(self, pattern: str, path: str = ".") -> Result:
        start = self._existing(path)
        found = files_that_may_match(pattern, self._layers.stack(start), self._skipped)
        names = (
            self._layers.files(start, self._skipped)
            if found is None
            else (os.path.normpath(os.path.join(start, one)) for one in found)
        )
        return Result(search_files(pattern, self._texts(names), self._limit))

    def write_file(self, path: str, content: str) -> Result:
        before = self.read(path) if self.kind(self.target_name(path)) == "file" else ""
        self.write(path, content)
        return Result(f"Wrote {path}.", flags=edit_flags(before, content))

    def edit_file(self, path: str, old_text: str, new_text: str) -> Result:
        text = self.read(path)
        if not old_text:
            raise Mistake(Fault.EDIT_MISS, "old_text is empty. Quote the text to replace, or use write_file.")
        first = text.find(old_text)
        if first < 0:
            raise Mistake(Fault.EDIT_MISS, f"old_text has 0 matches in {path}. {_why_absent(text, old_text)}")
        if text.find(old_text, first + 1) >= 0:  # unlike count(), this sees matches that overlap
            matches = max(text.count(old_text), 2)
            raise Mistake(Fault.EDIT_MISS, f"old_text has {matches} matches in {path}. Add lines until it has one.")
        if old_text == new_text:
            raise Mistake(Fault.EDIT_MISS, "old_text has 1 match, but new_text is the same, so nothing would change.")
        self.write(path, text.replace(old_text, new_text))
        return Result(f"Edited {path}.", flags=edit_flags(text, new_text))

    def read(self, path: str) -> str:
        """Line endings and undecodable bytes survive a read followed by a write."""
        file = self._layers.find(self.target_name(path))
        if not file or not file.is_file():
            problem = "is not a regular file" if file else "does not exist"
            raise Mistake(Fault.BAD_PATH, f"{path} {problem}. list_files shows what is there.")
        if file.stat().st_size > MAX_FILE_BYTES:
            raise Mistake(None, f"{path} is over {MAX_FILE_BYTES:,} bytes, too large for this tool. Use run_command.")
        return file.read_bytes().decode(errors="surrogateescape")

    def write(self, path: str, content: str) -> None:
        name = self.target_name(path)
        if self.kind(name) not in ("file", None):
            raise Mistake(Fault.BAD_PATH, f"{path} is not a regular file.")
        self._layers.write(name, content.encode(errors="surrogateescape"))
        self._written[name] = hash(content)
        if name.endswith(".py"):  # its bytecode would outlive an edit of equal length in the same second
            cache = Path(name).parent / "__pycache__"
            for compiled in self._layers.children(str(cache)):
                if compiled.startswith(f"{Path(name).stem}."):
                    self._layers.remove(str(cache / compiled))

    def delete(self, path: str) -> None:
        """A link is deleted itself, not what it leads to."""
        name = self.own_name(path)
        self._layers.remove(name)
        self._written[name] = None

    def target_name(self, path: str) -> str:
        """The name, from the workspace's root and with every link followed, of what the path leads to."""
        if "\0" in path or len(path) > MAX_PATH_CHARS:
            raise Mistake(Fault.BAD_PATH, f"{excerpt(path, 80)!r} is not a usable path.")
        try:
            return self._layers.resolve(path, self._visible_root)
        except OutsideError:
            raise Mistake(
                Fault.BAD_PATH, f"{path} is outside the workspace. Use a path relative to its root."
            ) from None

    def own_name(self, path: str) -> str:
        """As target_name, except that a link at the end of the path is not followed."""
        parts = Path(path)
        if parts.name in ("", "..") or "\0" in path:
            return self.target_name(path)
        return str(Path(self.target_name(str(parts.parent)), parts.name))

    def kind(self, name: str) -> str | None:
        """What has this name: a file, a folder, a link, something special, or nothing."""
        entry = self._layers.find(name)
        return _KINDS.get(stat.S_IFMT(entry.lstat().st_mode), "special") if entry else None

    def written_state(self) -> int:
        """A hash of what these methods have written. It costs no look at the disk."""
        return hash(frozenset(self._written.items()))

    def whole_state(self, since_ns: int) -> int:
        """A hash of the whole workspace. Small, new files count by content, so the same bytes again are no change."""
        state: list[object] = []
        for name, entry in walk(self._layers.upper):  # the lower layer never changes
            if entry.name in LITTER or entry.is_dir(follow_symlinks=False):
                continue
            try:
                info = entry.stat(follow_symlinks=False)
                by_content = stat.S_ISREG(info.st_mode) and info.st_mtime_ns >= since_ns and info.st_size < 100_000
                state.append((name, info.st_mode, hash(Path(entry).read_bytes()) if by_content else info.st_mtime_ns))
            except OSError:
                state.append(name)
        return hash(frozenset(state))

    def _existing(self, path: str) -> str:
        name = self.target_name(path)
        if not self._layers.find(name):
            raise Mistake(Fault.BAD_PATH, f"{path} does not exist. list_files with no path shows what is there.")
        return name

    def _texts(self, names: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Each file that can be read and is not binary, with its text."""
        for name in sorted(names):
            try:
                text = self.read(name)
            except (Mistake, OSError):
                continue
            if "\0" not in text:
                yield name, text


def _why_absent(text: str, old_text: str) -> str:
    if old_text in text.replace("\r\n", "\n"):
        return "The file's lines end in CRLF: write \\r\\n, or edit one line at a time."
    if old_text.strip() and "".join(old_text.split()) in "".join(text.split()):
        return "It is there with other whitespace: check tabs, spaces and line breaks."
    return "Read the file and copy the text exactly."


def edit_flags(before: str, written: str) -> list[str]:
    """Signs that a valid call wrote something other than what the model meant."""
    flags = []
    if written.count("\\n") >= 2 and "\n" not in written.strip() and written.strip() not in before:
        flags.append("escaped_newlines")
    if any(_PLACEHOLDER.match(line) and "..." in line and line not in before for line in written.split("\n")):
        flags.append("placeholder")
    return flags
