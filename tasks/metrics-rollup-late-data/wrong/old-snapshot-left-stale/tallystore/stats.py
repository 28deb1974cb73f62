from typing import NamedTuple


class Stats(NamedTuple):
    count: int
    total: int
    low: int
    high: int

    @classmethod
    def of(cls, value):
        return cls(1, value, value, value)

    @property
    def mean(self):
        return self.total / self.count


def combine(parts):
    """One Stats for all the parts, or None if they are all None."""
    parts = [part for part in parts if part is not None]
    if not parts:
        return None
    return Stats(
        sum(part.count for part in parts),
        sum(part.total for part in parts),
        min(part.low for part in parts),
        max(part.high for part in parts),
    )
