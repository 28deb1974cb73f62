from typing import NamedTuple


class Selection(NamedTuple):
    anchor: int
    head: int

    @property
    def start(self):
        return min(self)

    @property
    def end(self):
        return max(self)


def normalise(selections):
    """Sort, and merge selections that overlap or touch. A merged selection points forwards."""
    result = []
    for item in sorted(selections, key=lambda s: (s.start, s.end)):
        if result and item.start <= result[-1].end:
            result[-1] = Selection(result[-1].start, max(item.end, result[-1].end))
        else:
            result.append(item)
    return tuple(result)


def shifted(selections, edit):
    return normalise(Selection(edit.map(s.anchor, "right"), edit.map(s.head, "right")) for s in selections)
