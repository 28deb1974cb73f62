"""The file tools. They run outside the sandbox, so every path is resolved and must stay inside the workspace."""

import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from harness.formatting import count
from harness.records import Fault
from harness.suite import files_in
from harness.text import excerpt, lines_of
from harness.tools.result import Mistake, Result
from harness.tools.search import files_that_may_match, search_files

MAX_FILE_BYTES = 10_000_000
MAX_PATH_CHARS = 512
_PLACEHOLDER = re.compile(r"^\s*(#|//|/\*|<!--)\s*(\.\.\.|…)?\s*\(?(the )?(rest|remaining|existing|previous)\b", re.I)


class Files:
    def __init__(self, root: Path, visible_root: str, limit: int) -> None:
        self.root, self.visible_root, self.limit = root, visible_root, limit
        self._written: dict[Path, int | None] = {}

    def list_files(self, path: str = ".") -> Result:
        return Result("\n".join(self._files_under(path)) or "The folder is empty.")

    def read_file(self, path: str, start_line: float = 1, end_line: float | None = None) -> Result:
        lines = list(lines_of(self.read(path).encode(errors="surrogateescape").decode(errors="replace")))
        start, end = int(start_line), min(int(end_line or len(lines)), len(lines))
        if start > end:
            return Result(f"No lines in that range: {path} has {count(len(lines), 'line')}.")
        shown: list[str] = []
        room = self.limit - 90  # the note below must fit too
        for line in lines[start - 1 : end]:
            if (room := room - len(line)) < 0 and shown:
                last = start + len(shown) - 1
                shown.append(f"[Lines {start}-{last} of {len(lines)}. Read on with start_line={last + 1}.]")
                break
            shown.append(line)
        return Result("".join(shown))

    def search(self, pattern: str, path: str = ".") -> Result:
        start = self._existing(path)
        found = files_that_may_match(pattern, start)
        names = self._files_under(path) if found is None else [str(file.relative_to(self.root)) for file in found]
        return Result(search_files(pattern, self._texts(names), self.limit))

    def write_file(self, path: str, content: str) -> Result:
        before = self.read(path) if self.resolve(path).is_file() else ""
        self.write(path, content)
        return Result(f"Wrote {path}.", flags=suspicions(before, content))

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
        return Result(f"Edited {path}.", flags=suspicions(text, new_text))

    def resolve(self, path: str) -> Path:
        if "\0" in path or len(path) > MAX_PATH_CHARS:
            raise Mistake(Fault.BAD_PATH, f"{excerpt(path, 80)!r} is not a usable path.")
        as_commands_see_it = Path(path).is_relative_to(self.visible_root)
        relative = Path(path).relative_to(self.visible_root) if as_commands_see_it else Path(path)
        resolved = Path(os.path.realpath(self.root / relative))
        # At a loop of links, realpath gives up and leaves the rest unresolved.
        if not resolved.is_relative_to(self.root) or any(map(os.path.islink, (resolved, *resolved.parents))):
            raise Mistake(Fault.BAD_PATH, f"{path} is outside the workspace. Use a path relative to its root.")
        return resolved

    def read(self, path: str) -> str:
        """Line endings and undecodable bytes survive a read followed by a write."""
        file = self.resolve(path)
        if not file.is_file():
            problem = "is not a regular file" if file.exists() else "does not exist"
            raise Mistake(Fault.BAD_PATH, f"{path} {problem}. list_files shows what is there.")
        if file.stat().st_size > MAX_FILE_BYTES:
            raise Mistake(None, f"{path} is over {MAX_FILE_BYTES:,} bytes, too large for this tool. Use run_command.")
        return file.read_bytes().decode(errors="surrogateescape")

    def write(self, path: str, content: str) -> None:
        file = self.resolve(path)
        if file.exists() and not file.is_file():
            raise Mistake(Fault.BAD_PATH, f"{path} is not a regular file.")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode(errors="surrogateescape"))
        self._written[file] = hash(content)

    def delete(self, path: str) -> None:
        """A link is deleted itself, not what it leads to."""
        file = self.root / self.own_name(path)
        file.unlink()
        self._written[file] = None

    def target_name(self, path: str) -> str:
        """The one true name of what the path leads to."""
        return str(self.resolve(path).relative_to(self.root))

    def own_name(self, path: str) -> str:
        """As target_name, except that a link at the end of the path is not followed."""
        parts = Path(path)
        if parts.name in ("", "..") or "\0" in path:
            return self.target_name(path)
        return str(Path(self.target_name(str(parts.parent)), parts.name))

    def kind(self, name: str) -> str | None:
        """What is at a true name: a file, a folder, a link, something special, or nothing."""
        try:
            mode = (self.root / name).lstat().st_mode
        except (FileNotFoundError, NotADirectoryError):
            return None
        return {stat.S_IFREG: "file", stat.S_IFDIR: "folder", stat.S_IFLNK: "link"}.get(stat.S_IFMT(mode), "special")

    def written_state(self) -> int:
        """A hash of what these methods have written. It costs no look at the disk."""
        return hash(frozenset(self._written.items()))

    def whole_state(self, since_ns: int) -> int:
        """A hash of the whole workspace. Small, new files count by content, so the same bytes again are no change."""
        state: list[object] = []
        for name, path in files_in(self.root).items():
            try:
                info = path.lstat()
                by_content = stat.S_ISREG(info.st_mode) and info.st_mtime_ns >= since_ns and info.st_size < 100_000
                state.append((name, info.st_mode, hash(path.read_bytes()) if by_content else info.st_mtime_ns))
            except OSError:
                state.append(name)
        return hash(tuple(state))

    def _existing(self, path: str) -> Path:
        resolved = self.resolve(path)
        if not resolved.exists():
            raise Mistake(Fault.BAD_PATH, f"{path} does not exist. list_files with no path shows what is there.")
        return resolved

    def _files_under(self, path: str) -> list[str]:
        start = self._existing(path)
        paths = files_in(start).values() if start.is_dir() else [start]
        return [str(path.relative_to(self.root)) for path in paths]

    def _texts(self, names: list[str]) -> Iterator[tuple[str, str]]:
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


def suspicions(before: str, written: str) -> list[str]:
    flags = []
    if written.count("\\n") >= 2 and "\n" not in written.strip() and written.strip() not in before:
        flags.append("escaped_newlines")
    if any(_PLACEHOLDER.match(line) and "..." in line and line not in before for line in written.split("\n")):
        flags.append("placeholder")
    return flags
