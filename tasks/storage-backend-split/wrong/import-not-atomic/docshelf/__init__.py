from .backend import MemoryBackend
from .errors import BadRequest, DuplicateKey, NotFound, StoreError
from .store import Store
from .transfer import export_lines, import_lines

__all__ = ["BadRequest", "DuplicateKey", "MemoryBackend", "NotFound", "Store", "StoreError", "export_lines", "import_lines"]
