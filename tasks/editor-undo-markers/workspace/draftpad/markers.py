from bisect import bisect_left, bisect_right, insort
from dataclasses import dataclass
from operator import attrgetter

_POS = attrgetter("pos")


@dataclass
class Marker:
    name: str
    pos: int
    gravity: str


class MarkerSet:
    """Named positions. A linter can add thousands, so they are kept in order of position."""

    def __init__(self, buffer):
        self._buffer = buffer
        self._named = {}
        self._ordered = []

    def add(self, name, pos, gravity="left"):
        """Add a new marker. An earlier one of the same name is removed."""
        if gravity not in ("left", "right"):
            raise ValueError(f"unknown gravity {gravity!r}")
        self._buffer.check(pos, pos)
        if name in self._named:
            self.remove(name)
        self._named[name] = marker = Marker(name, pos, gravity)
        insort(self._ordered, marker, key=_POS)

    def remove(self, name):
        self._ordered.remove(self._named.pop(name))

    def move(self, name, pos):
        """Put an existing marker somewhere else. It is still the same marker."""
        self._buffer.check(pos, pos)
        gravity = self._named[name].gravity
        self.add(name, pos, gravity)

    def position(self, name):
        return self._named[name].pos

    def names(self):
        return sorted(self._named)

    def between(self, start, end):
        """Names of the markers from start to end inclusive, by position and then by name."""
        low = bisect_left(self._ordered, start, key=_POS)
        high = bisect_right(self._ordered, end, key=_POS)
        return [m.name for m in sorted(self._ordered[low:high], key=attrgetter("pos", "name"))]

    def shift(self, edit):
        low = bisect_left(self._ordered, edit.start, key=_POS)
        high = bisect_right(self._ordered, edit.end, key=_POS)
        for marker in self._ordered[low:]:
            marker.pos = edit.map(marker.pos, marker.gravity)
        self._ordered[low:high] = sorted(self._ordered[low:high], key=_POS)
