from .api import Depot
from .errors import InvalidState, NotFound, OutOfStock

__all__ = ["Depot", "InvalidState", "NotFound", "OutOfStock"]
