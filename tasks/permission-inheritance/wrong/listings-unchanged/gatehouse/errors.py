class AccessError(Exception):
    """A request was refused."""


class CycleError(AccessError):
    """A group would end up inside itself."""


class LockoutError(AccessError):
    """A guarded resource would have no administrator."""


class NotFound(AccessError):
    """There is no such principal or resource."""


class AlreadyExists(AccessError):
    """The name is taken."""
