import json

from .model import Place
from .segments import replace


def _path(segment):
    return segment.path.with_suffix(".hint")


def save(segment):
    found, size = segment.scan()
    rows = [[change.key, place.offset, place.size, place.deleted, place.expires_at] for change, place in found]
    replace(_path(segment), json.dumps({"size": size, "rows": rows}).encode())


def drop(segment):
    _path(segment).unlink(missing_ok=True)


def places(segment):
    """[(key, place)] for a sealed segment, in the order written."""
    try:
        hint = json.loads(_path(segment).read_bytes())
        if hint["size"] == segment.size:
            return [(key, Place(segment.id, *rest)) for key, *rest in hint["rows"]]
    except (OSError, ValueError, KeyError, TypeError):
        pass
    return [(change.key, place) for change, place in segment.scan()[0]]
