from .document import Document
from .files import get_option, set_option

__all__ = ["Document", "get_option", "set_option"]
