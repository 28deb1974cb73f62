from .model import Model
from .relations import Collection, Reference
from .session import Session

__all__ = ["Collection", "Model", "Reference", "Session"]
