from .counter import QuotaCounter, QuotaExceeded
from .exports import run_export
from .store import MemoryStore

__all__ = ["MemoryStore", "QuotaCounter", "QuotaExceeded", "run_export"]
