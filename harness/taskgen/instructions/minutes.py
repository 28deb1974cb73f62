"""A guess at how long a change takes by hand. benchmarks/hand_minutes.py fits it, and measures its error."""

SCALE = 6.6
POWER = 0.63
MAX_MINUTES = 240  # the labelled changes end at about the size that gives this


def hand_minutes(source_lines: int, scale: float = SCALE, power: float = POWER) -> int:
    """The mean for changes that add and remove this many lines, as a ranking adds minutes up. The median is lower."""
    return min(round(scale * float(1 + source_lines) ** power), MAX_MINUTES)
