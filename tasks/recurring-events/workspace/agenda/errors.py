class BadRule(ValueError):
    """The text of a rule cannot be understood."""


class NoSuchSeries(LookupError):
    """No series has this id."""


class NoSuchOccurrence(LookupError):
    """The date is not a slot of the series."""
