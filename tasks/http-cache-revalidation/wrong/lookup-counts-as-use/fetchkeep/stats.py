from dataclasses import dataclass


@dataclass
class Stats:
    """Every GET that is answered counts under exactly one of these. Not part of a snapshot."""

    hits: int = 0
    misses: int = 0
    bypassed: int = 0
    revalidated: int = 0
