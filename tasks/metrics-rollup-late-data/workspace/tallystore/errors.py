class TooLate(ValueError):
    """The point is older than the raw horizon."""


class BadQuery(ValueError):
    """The step is unknown or the range does not line up with it."""
