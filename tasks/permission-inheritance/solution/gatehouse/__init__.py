from .access import Access
from .errors import AccessError, AlreadyExists, CycleError, NotFound
from .snapshot import dump, load

__all__ = ["Access", "AccessError", "AlreadyExists", "CycleError", "NotFound", "dump", "load"]
