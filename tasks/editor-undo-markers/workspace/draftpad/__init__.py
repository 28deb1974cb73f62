from .document import Document
from .errors import HistoryError, PositionError
from .selection import Selection

__all__ = ["Document", "HistoryError", "PositionError", "Selection"]
