LEVELS = ("low", "normal", "high", "urgent")

_ALIASES = {"p1": "urgent", "p2": "high", "p3": "normal", "p4": "low", "critical": "urgent", "medium": "normal"}


def parse(text):
    """Read a priority as people and other desks write it. Raises ValueError if it means nothing to us."""
    word = (text or "").strip().lower() or "normal"
    word = _ALIASES.get(word, word)
    if word not in LEVELS:
        raise ValueError(f"unknown priority: {text!r}")
    return word


def rank(text):
    return LEVELS.index(parse(text))
