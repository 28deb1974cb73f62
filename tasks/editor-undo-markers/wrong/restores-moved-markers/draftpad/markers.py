from bisect import bisect_left, bisect_right, insort
from dataclasses import dataclass
from operator import attrgetter

_POS = attrgetter("pos")


@dataclass(eq=False)
class Marker:
    name: str
    pos: int
    gravity: str
    fragile: bool = False
    hidden_by: dict | None = None  # the `moved` of the edit that hid it


class MarkerSet:
    """Named positions. A linter can add thousands, so they are kept in order of position."""

    def __init__(self, buffer):
        self._buffer = buffer
        self._named = {}
        self._ordered = []

    def add(self, name, pos, gravity="left", fragile=False):
        """Add a new marker. An earlier one of the same name is removed."""
        if gravity not in ("left", "right"):
            raise ValueError(f"unknown gravity {gravity!r}")
        self._buffer.check(pos, pos)
        if name in self._named:
            self.remove(name)
        self._named[name] = marker = Marker(name, pos, gravity, fragile)
        insort(self._ordered, marker, key=_POS)

    def remove(self, name):
        self._lift(self._named.pop(name))

    def _lift(self, marker):
        if marker.hidden_by is None:
            self._ordered.remove(marker)
        marker.hidden_by = None

    def move(self, name, pos):
        """Put an existing marker somewhere else. It is still the same marker."""
        self._buffer.check(pos, pos)
        marker = self._named[name]
        self._lift(marker)
        marker.pos = pos
        insort(self._ordered, marker, key=_POS)

    def position(self, name):
        if self._named[name].hidden_by is not None:
            raise KeyError(name)
        return self._named[name].pos

    def names(self):
        return sorted(marker.name for marker in self._ordered)

    def between(self, start, end):
        """Names of the markers from start to end inclusive, by position and then by name."""
        low = bisect_left(self._ordered, start, key=_POS)
        high = bisect_right(self._ordered, end, key=_POS)
        return [m.name for m in sorted(self._ordered[low:high], key=attrgetter("pos", "name"))]

    def shift(self, edit):
        low = bisect_left(self._ordered, edit.start, key=_POS)
        high = bisect_right(self._ordered, edit.end, key=_POS)
        last = dict(edit.moved)
        edit.moved.clear()
        shown = [marker for marker in last if marker.hidden_by is edit.moved]
        for marker in shown:
            marker.hidden_by = None
        for marker in self._ordered[low:high]:
            pos = marker.pos
            if marker.fragile and edit.start < pos < edit.end:
                marker.hidden_by = edit.moved
                edit.moved[marker] = (pos, None)
                continue
            shown.append(marker)
            before, after = last.get(marker, (None, None))
            marker.pos = before if after is not None else edit.map(pos, marker.gravity)
            edit.moved[marker] = (pos, marker.pos)
        for marker in self._ordered[high:]:
            marker.pos = edit.map(marker.pos, marker.gravity)
        self._ordered[low:high] = sorted(shown, key=_POS)
