import re
import unicodedata

from .letters import SILENT, SPELLED_OUT

MAX_LENGTH = 60


def _plain(char):
    """é → e, ñ → n, ß → ss"""
    if char in SILENT:
        return ""
    if char in SPELLED_OUT:
        return SPELLED_OUT[char]
    return unicodedata.normalize("NFD", char)[0]


def slugify(title):
    """Turn a title into a URL segment: “Soufflé glacé” → “souffle-glace”."""
    # One letter at a time, so that “Rösti” → “roesti” and not “rosti”.
    text = "".join(_plain(char) for char in title.lower() if not unicodedata.combining(char))
    slug = "-".join(re.findall(r"[a-z0-9]+", text))
    return slug[:MAX_LENGTH].rstrip("-") or "recipe"
