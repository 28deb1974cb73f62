import re
from typing import NamedTuple

from .errors import FormulaError

_SHEET = r"(?:'[^']+'|[A-Za-z_]\w*)!"
_CORNER = r"\$?[A-Za-z]{1,2}\$?[0-9]+"
_TOKEN = re.compile(
    rf"""
      (?P<space>\s+)
    | (?P<text>"(?:[^"]|"")*")
    | (?P<reference>(?:{_SHEET})?{_CORNER}(?::{_CORNER})?(?![\w(!]))
    | (?P<number>[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)
    | (?P<broken>(?i:\#REF!))
    | (?P<word>[A-Za-z_]\w*)
    | (?P<symbol><>|<=|>=|[-+*/&=<>(),])
    """,
    re.VERBOSE,
)


class Token(NamedTuple):
    kind: str
    text: str


def replace_references(source, replace):
    """Pass each reference of a valid formula through `replace`, leaving the rest as it is."""
    return _TOKEN.sub(lambda match: replace(match[0]) if match.lastgroup == "reference" else match[0], source)


def tokenize(source):
    tokens, position = [], 0
    while position < len(source):
        match = _TOKEN.match(source, position)
        if not match:
            raise FormulaError(f"unexpected {source[position]!r} in {source}")
        if match.lastgroup != "space":
            tokens.append(Token(match.lastgroup, match[0]))
        position = match.end()
    return tokens
