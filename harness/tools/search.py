"""The search tool. ripgrep, where it is installed, picks the files. The lines are always matched here."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterable, Set
from pathlib import Path

import regex

SEARCH_SECONDS = 5
"""For a pattern that backtracks. Each megabyte that is searched adds a second."""
RIPGREP_SECONDS = 60
MAX_LINE_CHARS = 500
# ripgrep reads these another way than Python does, and could miss a file: word edges, anchors and operations on sets.
_READ_DIFFERENTLY = re.compile(r"\\[<>AZz]|\[.*(&&|--|~~)|\[[^\]]*\[|\{\s*,", re.DOTALL)
# These can see past the end of a line, so a match in a line need not be a match in the whole text.
_LOOKS_PAST_LINE = re.compile(r"\\[AZzGK]|\(\?<?[!=>]|[*+?}]\+|\(\?[a-z]*[-r]")


def files_that_may_match(pattern: str, folders: list[Path], skipped: Set[str]) -> set[str] | None:
    """By their names within the folders, which are one folder's layers. None where ripgrep cannot tell."""
    ripgrep = shutil.which("rg")
    if not ripgrep or not folders[0].is_dir() or "\0" in pattern or _READ_DIFFERENTLY.search(pattern):
        return None
    options = ["--no-config", "--files-with-matches", "--null", "--no-ignore", "--hidden", "--crlf", "--encoding=none"]
    options += [f"--glob=!{name}" for name in skipped]
    names: set[str] = set()
    for folder in folders:
        try:
            command = [ripgrep, *options, f"--regexp={pattern}", "."]
            done = subprocess.run(command, cwd=folder, env={}, capture_output=True, timeout=RIPGREP_SECONDS)
        except (OSError, ValueError, subprocess.TimeoutExpired):
            return None
        if done.returncode not in (0, 1):  # as for a lookahead, which it does not support
            return None
        names.update(os.fsdecode(name) for name in done.stdout.split(b"\0") if name)
    return names


def search_files(pattern: str, texts: Iterable[tuple[str, str]], limit: int) -> str:
    """Each matching line as NAME:NUMBER:TEXT, until about `limit` characters."""
    expression, note = _compile(pattern)
    hits: list[str] = []
    size, seconds_left = 0, float(SEARCH_SECONDS)
    for name, text in texts:
        started = time.thread_time()
        try:
            found = _matching_lines(expression, text, seconds_left)
        except (TimeoutError, MemoryError):
            note += f"The search was stopped at {name}, after {SEARCH_SECONDS} seconds. Use a simpler pattern.\n"
            return note + "\n".join(hits)
        # Each file earns the time that an ordinary pattern needs for it, so that size alone never stops a search.
        seconds_left += len(text) / 1e6 - (time.thread_time() - started)
        lines = [f"{name}:{number}:{line[:MAX_LINE_CHARS]}" for number, line in found]
        hits += lines
        size += sum(map(len, lines))
        if size > limit:
            note += "There are more matches than fit. Narrow the search.\n"
            break
    return note + ("\n".join(hits) or "No matches.")


def _matching_lines(expression: "regex.Pattern[str]", text: str, seconds: float) -> list[tuple[int, str]]:
    text = text.replace("\r\n", "\n").removesuffix("\n")
    deadline = time.monotonic() + seconds + len(text) / 1e6

    def search(part: str, start: int = 0) -> "regex.Match[str] | None":
        return expression.search(part, start, timeout=max(deadline - time.monotonic(), 0), concurrent=True)

    if not text:
        return []
    # A search of the whole text skips the lines between matches.
    skips = not _LOOKS_PAST_LINE.search(expression.pattern)
    found, start, number = [], 0, 1
    while start <= len(text):
        if skips:
            if not (match := search(text, start)):
                break
            skips = "\n" not in match[0]  # one that spans lines could scan the rest of the text from each line
            number += text.count("\n", start, match.start())
            start = text.rfind("\n", 0, match.start()) + 1
        end = text.find("\n", start)
        line = text[start:] if end < 0 else text[start:end]
        if search(line):
            found.append((number, line))
        start, number = start + len(line) + 1, number + 1
    return found


def _compile(pattern: str) -> tuple["regex.Pattern[str]", str]:
    # Unlike re, the regex package can be stopped in mid-match. But it unrolls counted repeats as it compiles.
    size = len(pattern)
    for repeat in re.findall(r"\{\s*(\d{1,12})", pattern[:2000]):
        size *= max(int(repeat), 1)
    try:
        if len(pattern) <= 2000 and size <= 1_000_000:
            return regex.compile(pattern, regex.MULTILINE), ""
        problem = "too large"
    except Exception as error:  # besides regex.error, odd patterns raise KeyError, ValueError and RecursionError
        problem = str(error)
    note = f"The pattern is not a usable regular expression ({problem}), so it was taken as plain text.\n"
    return regex.compile(regex.escape(pattern[:2000])), note
