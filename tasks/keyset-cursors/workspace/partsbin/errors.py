class BadRequest(ValueError):
    """The caller's arguments make no sense; shown as HTTP 400."""


class NotFound(LookupError):
    """There is no such part."""
