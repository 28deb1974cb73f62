from . import hints
from .formats import CURRENT, encode
from .model import Change
from .segments import header, replace


def rewrite(segment, index, earlier, now):
    """Keep only what the index still points at. Returns False if the segment was removed.

    `earlier` is the index of the segments before this one.
    """
    last = {change.key: (change, place) for change, place in segment.scan()[0]}
    kept = []
    for key, (change, place) in last.items():
        if index.get(key) != place:
            continue
        if place.live(now):
            kept.append(change)
        elif key in earlier and earlier[key].live(now):
            # An expired put goes on hiding the key's values in older segments.
            kept.append(Change(key, None))
    hints.drop(segment)
    if not kept:
        segment.path.unlink()
        return False
    replace(segment.path, header(CURRENT) + b"".join(encode([change]) for change in kept))
    hints.save(segment)
    return True
