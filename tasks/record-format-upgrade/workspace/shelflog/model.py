from typing import NamedTuple


class Change(NamedTuple):
    key: str
    value: bytes | None  # None deletes the key


class Place(NamedTuple):
    """Where the record holding a change is."""

    segment: int
    offset: int
    size: int
    deleted: bool


def validate(change):
    if not isinstance(change.key, str) or not 1 <= len(change.key.encode()) <= 255:
        raise ValueError("bad key")
    if change.value is not None and not isinstance(change.value, bytes):
        raise ValueError("bad value")
