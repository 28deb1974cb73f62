"""A pattern is a tuple of single literal characters and wildcards."""

import re
from enum import Enum
from itertools import groupby

from .lexer import unescape


class Wild(Enum):
    ANY = "*"
    ONE = "?"


def read(token):
    pieces = re.findall(r"\\.|.", token.text, re.DOTALL) if token.kind == "string" else token.text
    return tuple(_item(piece) for piece in pieces)


def _item(piece):
    if piece in ("*", "?"):
        return Wild(piece)
    return piece[1] if piece in (r"\*", r"\?") else unescape(piece)


def fold(items):
    return tuple(part for item in items for part in ([item] if isinstance(item, Wild) else item.casefold()))


def normalise(items):
    result = []
    for wild, run in groupby(items, lambda item: isinstance(item, Wild)):
        run = list(run)
        result += [Wild.ONE] * run.count(Wild.ONE) + [Wild.ANY] * (Wild.ANY in run) if wild else run
    return tuple(result)


def fits(items, value):
    """Whether the whole of a folded value fits the pattern."""
    ends = {0}
    for item in fold(items):
        if item is Wild.ANY:
            ends = set(range(min(ends), len(value) + 1))
        else:
            ends = {end + 1 for end in ends if end < len(value) and item in (Wild.ONE, value[end])}
        if not ends:
            return False
    return len(value) in ends
