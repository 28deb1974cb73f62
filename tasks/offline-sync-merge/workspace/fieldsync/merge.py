from .records import TAGS, normalise


def merge(base, local, remote):
    """Merge two versions of a record. Returns the result and the names of the fields in conflict."""
    merged, conflicts = {}, []
    for name in sorted((local.keys() | remote.keys()) - {TAGS}):
        was, ours, theirs = base.get(name), local.get(name), remote.get(name)
        if name not in remote or name not in local:
            merged[name] = ours if name in local else theirs
        elif theirs == was:
            merged[name] = ours
        else:
            merged[name] = theirs
            if ours not in (was, theirs):
                conflicts.append(name)
    merged[TAGS] = [*local.get(TAGS, ()), *remote.get(TAGS, ())]
    return normalise(merged), conflicts
