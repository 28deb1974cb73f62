from .records import TAGS, normalise

MISSING = object()


def merge(base, local, remote):
    """Merge two versions of a record. Returns the result and the names of the fields in conflict."""
    merged, conflicts = {}, []
    for name in sorted((local.keys() | remote.keys()) - {TAGS}):
        was, ours, theirs = (side.get(name, MISSING) for side in (base, local, remote))
        if theirs == was:
            merged[name] = ours
        else:
            merged[name] = theirs
            if ours not in (was, theirs):
                conflicts.append(name)
    merged = {name: value for name, value in merged.items() if value is not MISSING}
    was, ours, theirs = (set(side.get(TAGS, ())) for side in (base, local, remote))
    merged[TAGS] = (ours & theirs) | ((ours | theirs) - was)
    return normalise(merged), conflicts
