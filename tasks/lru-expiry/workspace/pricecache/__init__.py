from .cache import TTLCache
from .catalog import Catalog

__all__ = ["Catalog", "TTLCache"]
