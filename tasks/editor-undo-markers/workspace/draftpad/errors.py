class PositionError(ValueError):
    """A position lies outside the text."""


class HistoryError(RuntimeError):
    """Undo or redo was asked for while a group is open."""
