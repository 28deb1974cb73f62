from .desk import Desk
from .errors import DeskError
from .shifts import Shift
from .zones import CENTRAL, ISLAND, UTC, RuleZone

__all__ = ["CENTRAL", "ISLAND", "UTC", "Desk", "DeskError", "RuleZone", "Shift"]
