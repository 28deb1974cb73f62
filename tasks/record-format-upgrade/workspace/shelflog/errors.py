class Corrupt(Exception):
    """Stored data is damaged."""


class Incomplete(Exception):
    """The data ends in the middle of a record. Internal."""
