from .catalog import Catalog
from .errors import NotFound
from .loader import Loader
from .options import Options

__all__ = ["Catalog", "Loader", "NotFound", "Options"]
