class PoolError(Exception):
    """Base class of the pool's own errors."""


class PoolTimeout(PoolError):
    """The caller was not admitted in time."""


class PoolClosed(PoolError):
    """The pool has been shut down."""


class ConnectionLost(Exception):
    """Raised by the driver when a connection can no longer be used."""
