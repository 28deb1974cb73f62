from .errors import Malformed, TooLarge, UploadError
from .limits import Limits
from .store import MemoryStore
from .upload import Upload

__all__ = ["Limits", "Malformed", "MemoryStore", "TooLarge", "Upload", "UploadError"]
