from .config import Config
from .diff import compare
from .errors import ConfigError
from .loader import Loader

__all__ = ["Config", "ConfigError", "Loader", "compare"]
