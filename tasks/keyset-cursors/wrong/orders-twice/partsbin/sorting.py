"""Sort strings such as "supplier,-price": fields in turn, with "-" for descending."""

from dataclasses import dataclass

from .errors import BadRequest


@dataclass(frozen=True)
class Field:
    sql: str
    # Unknown values go last in both directions, unless they count as smaller than everything.
    null_is_smallest: bool = False


FIELDS = {
    "id": Field("p.id"),
    "name": Field("p.name COLLATE NOCASE"),
    "supplier": Field("s.name"),
    "shelf": Field("p.shelf"),
    "price": Field("p.pack_cents * 1.0 / p.pack_size"),
    "available": Field("p.on_hand + p.on_order"),
    "stocked": Field("p.on_hand > 0 OR p.on_order > 0"),
    "counted": Field("p.counted_at", null_is_smallest=True),
}


@dataclass(frozen=True)
class Key:
    name: str
    descending: bool

    @property
    def field(self):
        return FIELDS[self.name]


def parse(sort):
    """Return the keys of a total order. Ties go by id, in the direction of the last field given."""
    keys = []
    for word in filter(None, (word.strip().lower() for word in sort.split(","))):
        name = word.removeprefix("-")
        if name not in FIELDS or any(key.name == name for key in keys):
            raise BadRequest(f"cannot sort by {word!r}")
        keys.append(Key(name, word.startswith("-")))
    if not any(key.name == "id" for key in keys):
        keys.append(Key("id", bool(keys) and keys[-1].descending))
    return keys


def order_by(keys, reverse=False):
    terms = []
    for key in keys:
        if not key.field.null_is_smallest:
            terms.append(f"({key.field.sql}) IS NULL {'DESC' if reverse else 'ASC'}")
        terms.append(f"({key.field.sql}) {'DESC' if key.descending != reverse else 'ASC'}")
    return ", ".join(terms)
