from .converters import Converter, Converters
from .patterns import Pattern
from .results import Found, NotAllowed, NotFound, Redirect
from .router import Router

__all__ = ["Converter", "Converters", "Found", "NotAllowed", "NotFound", "Pattern", "Redirect", "Router"]
