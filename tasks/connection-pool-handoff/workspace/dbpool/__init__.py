from .client import Client
from .errors import ConnectionLost, PoolClosed, PoolError, PoolTimeout
from .housekeeping import Housekeeper
from .pool import Pool
from .runtime import Runtime
from .settings import Settings

__all__ = [
    "Client", "ConnectionLost", "Housekeeper", "Pool", "PoolClosed", "PoolError", "PoolTimeout", "Runtime", "Settings",
]
