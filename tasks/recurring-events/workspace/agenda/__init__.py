from .api import Calendar
from .errors import BadRule, NoSuchOccurrence, NoSuchSeries

__all__ = ["BadRule", "Calendar", "NoSuchOccurrence", "NoSuchSeries"]
