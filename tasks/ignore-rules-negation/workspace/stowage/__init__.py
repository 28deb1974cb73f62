from .tree import MemoryTree
from .vault import Vault

__all__ = ["MemoryTree", "Vault"]
