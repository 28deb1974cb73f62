from .app import App
from .context import TenantContext
from .store import Store, UnknownTenant

__all__ = ["App", "Store", "TenantContext", "UnknownTenant"]
