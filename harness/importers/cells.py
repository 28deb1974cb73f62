"""The text of a table's cell."""

import re
import unicodedata

_UNKNOWN = frozenset({"", "-", "\u2013", "\u2014", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unknown"})


def plain(text: str) -> str:
    """Without full-width letters, no-break spaces and the like, or space at the ends."""
    return text.strip() if text.isascii() else re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFKC", text)).strip()


def is_unknown(cell: str) -> bool:
    return plain(cell).lower() in _UNKNOWN
