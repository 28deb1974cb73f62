from .access import Access
from .errors import AccessError, AlreadyExists, NotFound
from .snapshot import dump, load

__all__ = ["Access", "AccessError", "AlreadyExists", "NotFound", "dump", "load"]
