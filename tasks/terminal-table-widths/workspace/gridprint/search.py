"""Marks what the user searched for, as in `--grep`."""

import re

from .styles import paint


def highlight(text, needle, *names):
    """The text with the named styles added wherever the needle occurs."""
    if not needle:
        return text
    return re.sub(re.escape(needle), lambda match: paint(match[0], *names), text, flags=re.IGNORECASE)
