from copy import deepcopy

TAGS = "tags"


def normalise(fields):
    """Return an independent copy of a record, in its stored form."""
    fields = deepcopy(fields)
    tags = sorted(set(fields.pop(TAGS, None) or ()))
    if tags:
        fields[TAGS] = tags
    return fields
