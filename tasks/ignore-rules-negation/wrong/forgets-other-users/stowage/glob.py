r"""Patterns, matched one path segment at a time and case-sensitively.

`*` is any run of characters within a segment, `?` is one character, and `\` makes the next character literal. Nothing
else is special. A segment that is just `**` stands for any number of segments: none or more, but at least one when it
ends the pattern.
"""

import re
from functools import lru_cache


@lru_cache(maxsize=4096)
def _compile(segment):
    pieces = []
    for token in re.findall(r"\\.|.", segment, re.DOTALL):
        if token == "*":
            pieces.append(".*")
        elif token == "?":
            pieces.append(".")
        else:
            pieces.append(re.escape(token[-1]))
    return re.compile("".join(pieces), re.DOTALL)


def match_below(pattern, names):
    """Whether the pattern could match something that starts with `names` and is longer."""
    if not pattern:
        return False
    if not names or pattern[0] == "**":
        return True
    return bool(_compile(pattern[0]).fullmatch(names[0])) and match_below(pattern[1:], names[1:])


def match(pattern, names):
    """Whether a sequence of pattern segments matches a whole sequence of names."""
    if not pattern or not names:
        return not pattern and not names
    if pattern[0] == "**":
        return len(pattern) == 1 or match(pattern[1:], names) or match(pattern, names[1:])
    return bool(_compile(pattern[0]).fullmatch(names[0])) and match(pattern[1:], names[1:])
