"""A gap is the sort values of a row and the side of that row on which it lies."""

import base64
import hashlib
import json

from .errors import BadRequest
from .filters import normalise


def scope(keys, filters):
    chosen = {k: sorted(v) if k == "suppliers" else v for k, v in normalise(filters).items()}
    text = json.dumps([[(key.name, key.descending) for key in keys], chosen], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def encode(owner, gap):
    return base64.urlsafe_b64encode(json.dumps([owner, *gap]).encode()).decode().rstrip("=")


def decode(owner, keys, cursor):
    try:
        _, values, past = json.loads(base64.urlsafe_b64decode(cursor + "=" * (-len(cursor) % 4)))
        scalars = all(value is None or isinstance(value, int | float | str) for value in values)
        valid = scalars and len(values) == len(keys) and encode(owner, (values, past)) == cursor
    except (ValueError, TypeError):
        valid = False
    if not valid:
        raise BadRequest("not a cursor of this list")
    return values, past


def beyond(keys, gap, forward):
    """The condition, with parameters, for rows on the later (forward) or earlier side of a gap."""
    values, past = gap
    sql, params = "0", []
    for key, value in reversed(list(zip(keys, values))):
        column = f"({key.field.sql})"
        rising = key.descending != forward
        nulls_ahead = not rising if key.field.null_is_smallest else forward
        if value is None:
            ahead, own = "0" if nulls_ahead else f"{column} IS NOT NULL", []
        else:
            ahead, own = f"{column} {'>' if rising else '<'} ?", [value]
            if nulls_ahead:
                ahead += f" OR {column} IS NULL"
        sql, params = f"({ahead} OR {column} IS ? AND {sql})", [*own, value, *params]
    return sql, params
