from .config import ConfigError, load_sources
from .receiver import Delivery, Receiver

__all__ = ["ConfigError", "Delivery", "Receiver", "load_sources"]
