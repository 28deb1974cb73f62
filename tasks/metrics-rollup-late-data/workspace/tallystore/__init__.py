from .errors import BadQuery, TooLate
from .points import Point
from .stats import Stats
from .store import Store
from .tiers import DAY, HOUR, MINUTE

__all__ = ["DAY", "HOUR", "MINUTE", "BadQuery", "Point", "Stats", "Store", "TooLate"]
