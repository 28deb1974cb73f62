class StoreError(Exception):
    """A request was refused."""


class NotFound(StoreError):
    """There is no document with that id."""


class DuplicateKey(StoreError):
    """A unique index already has that value."""


class BadRequest(StoreError):
    """A name, document, query or patch is malformed."""
