from . import hints
from .segments import header, replace


def rewrite(segment, index, oldest):
    """Keep only what the index still points at. Returns False if the segment was removed."""
    found, _ = segment.scan()
    kept = [place for change, place in found if index.get(change.key) == place and not (oldest and place.deleted)]
    if kept and len(kept) == len(found):
        return True
    data = header(segment.version) + b"".join(segment.raw(place) for place in kept)
    hints.drop(segment)
    if not kept:
        segment.path.unlink()
        return False
    replace(segment.path, data)
    hints.save(segment)
    return True
