from typing import NamedTuple


class Change(NamedTuple):
    key: str
    value: bytes | None  # None deletes the key
    expires_at: int | None = None


class Place(NamedTuple):
    """Where the record holding a change is."""

    segment: int
    offset: int
    size: int
    deleted: bool
    expires_at: int | None = None

    def live(self, now):
        return not self.deleted and (self.expires_at is None or now < self.expires_at)


def validate(change):
    if not isinstance(change.key, str) or not 1 <= len(change.key.encode()) <= 255:
        raise ValueError("bad key")
    if change.value is not None and not isinstance(change.value, bytes):
        raise ValueError("bad value")
    expiry = change.expires_at
    if expiry is not None and (change.value is None or type(expiry) is not int or not 0 <= expiry < 2**64):
        raise ValueError("bad expiry")
