from .errors import Corrupt
from .model import Change
from .store import Store

__all__ = ["Change", "Corrupt", "Store"]
