class NotFound(LookupError):
    """The backend has nothing under this key."""

    def __init__(self, key):
        super().__init__(f"not found: {key!r}")
        self.key = key


class Busy(Exception):
    """The database turned a read away without looking at it."""
