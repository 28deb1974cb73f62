class UnknownJob(LookupError):
    """There is no job with that id."""


class InvalidState(Exception):
    """The job's state does not allow the operation."""


class LeaseLost(Exception):
    """The handler no longer holds its job and should stop."""
