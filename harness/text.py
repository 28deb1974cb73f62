"""Handling for text that came from a model, a server or a task, and so may be anything."""

import re
from collections.abc import Iterator
from typing import Any

import orjson

MAX_JSON_DEPTH = 32
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_LINE_BREAK = re.compile("[\n\u2028\u2029]")  # the others are control characters
# GitHub Actions obeys a line that starts with ::, after any spaces. Its older ##[, Azure's ##vso[ and TeamCity's
# ##teamcity[ are obeyed anywhere in a line.
_LOG_COMMAND = re.compile(r"^((?:[^\S\n]|\x1b\[[\d;]*m)*:)(?=:)|(##[A-Za-z]*)(?=\[)", re.MULTILINE)


def well_formed(text: str) -> str:
    """Join surrogate pairs that came in two pieces and replace lone halves, which UTF-8 cannot hold."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def printable(text: str) -> str:
    """Spell out control characters, so that they cannot steer a terminal or break a document."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    """For the terminal: a single printable line, which no CI system takes for a command."""
    return without_log_commands(_LINE_BREAK.sub(lambda match: ascii(match[0])[1:-1], printable(text)))


def with_quoted_output(subject: str, problem: str) -> list[str]:
    """The lines of a problem that ends in a program's output, which is set off by a bar."""
    first, *output = problem.split("\n")
    return [f"{subject}: {first}", *(f"  | {line}" for line in output)]


def without_log_commands(text: str) -> str:
    """Put a backslash inside whatever would start a command in a CI log."""
    return _LOG_COMMAND.sub(lambda match: match[0] + "\\", text)


def without_colour(text: str) -> str:
    return _COLOUR.sub("", text)


def clip(text: str, limit: int) -> str:
    """Keep the start and the end, where the command and its verdict are."""
    if len(text) <= limit:
        return text
    return f"{text[: limit - limit // 2]}\n[{len(text) - limit} characters left out]\n{text[len(text) - limit // 2 :]}"


def excerpt(text: str, limit: int = 300) -> str:
    """The start of a text, on one line."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[:limit] + "..."


def parse_json(text: str) -> Any:
    """Strict JSON that can safely be walked and sent on. Raises ValueError with the reason."""
    value = orjson.loads(text)
    check_depth(value, MAX_JSON_DEPTH)
    return value


def check_depth(value: Any, limit: int) -> None:
    level = [value]
    for _ in range(limit):
        nests = [item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list)]
        if not (level := [child for nest in nests for child in nest]):
            return
    raise ValueError(f"nested more than {limit} levels deep")


def lines_of(text: str) -> Iterator[str]:
    """Split on line feeds alone, as editors and tracebacks count lines. Each keeps its ending."""
    return (found[0] for found in re.finditer(r"[^\n]*\n|[^\n]+", text))
