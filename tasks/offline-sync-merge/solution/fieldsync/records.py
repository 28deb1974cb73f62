from copy import deepcopy

TAGS = "tags"
PARENT = "parent"


def orphans(records):
    """The ids of the records that lack their parent or one further up."""
    return [record_id for record_id in sorted(records) if lineage(records, record_id)[-1] not in records]


def lineage(records, record_id):
    """The id, its parent's and so on, as far as they are known."""
    ids = [record_id]
    while PARENT in records.get(ids[-1], ()):
        ids.append(records[ids[-1]][PARENT])
    return ids


def normalise(fields):
    """Return an independent copy of a record, in its stored form."""
    fields = deepcopy(fields)
    tags = sorted(set(fields.pop(TAGS, None) or ()))
    if tags:
        fields[TAGS] = tags
    return fields
