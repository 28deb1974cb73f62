from .errors import InvalidRequirement, InvalidVersion, Unresolvable
from .index import Index
from .lock import Entry, Lock
from .resolver import Resolver

__all__ = ["Entry", "Index", "InvalidRequirement", "InvalidVersion", "Lock", "Resolver", "Unresolvable"]
