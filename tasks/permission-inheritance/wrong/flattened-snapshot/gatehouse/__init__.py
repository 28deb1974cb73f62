from .access import Access
from .errors import AccessError, AlreadyExists, CycleError, LockoutError, NotFound
from .snapshot import dump, load

__all__ = ["Access", "AccessError", "AlreadyExists", "CycleError", "LockoutError", "NotFound", "dump", "load"]
