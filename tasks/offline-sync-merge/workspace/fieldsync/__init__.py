from .device import Device
from .errors import LinkDown, SyncError
from .hub import Hub
from .link import Link

__all__ = ["Device", "Hub", "Link", "LinkDown", "SyncError"]
