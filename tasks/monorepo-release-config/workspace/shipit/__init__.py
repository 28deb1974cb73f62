from .api import plan, release
from .errors import ReleaseError

__all__ = ["ReleaseError", "plan", "release"]
