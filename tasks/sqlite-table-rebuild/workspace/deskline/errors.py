class DeskError(Exception):
    """Base class of our errors."""


class NotFound(DeskError):
    """There is no such record."""


class MigrationError(DeskError):
    """The file could not be upgraded."""
