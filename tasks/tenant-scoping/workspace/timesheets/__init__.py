from .app import App
from .context import acting_as, activate, current_actor, current_tenant
from .store import Store, UnknownTenant

__all__ = ["App", "Store", "UnknownTenant", "acting_as", "activate", "current_actor", "current_tenant"]
