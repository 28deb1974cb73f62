"""Marks what the user searched for, as in `--grep`."""

from .glyphs import parse, show
from .styles import CODES


def highlight(text, needle, *names):
    """The text with the named styles added wherever the needle occurs."""
    extra = "".join(f"\x1b[{CODES[name]}m" for name in names)
    lines = []
    for line in parse(text):
        found = _occurrences(line, needle.casefold())
        lines.append(show([g._replace(style=g.style + extra) if i in found else g for i, g in enumerate(line)]))
    return "\n".join(lines)


def _occurrences(line, wanted):
    found = set()
    for start in range(len(line)):
        seen, end = "", start
        while end < len(line) and len(seen) < len(wanted):
            seen += line[end].text.casefold()
            end += 1
        if seen == wanted:
            found.update(range(start, end))
    return found
