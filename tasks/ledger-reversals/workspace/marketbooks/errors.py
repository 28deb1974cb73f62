class LedgerError(Exception):
    """An operation was refused."""


class AmountError(LedgerError):
    """An amount is not positive, or is more than is available."""


class NotFound(LedgerError):
    """There is no such order or entry."""


class OrderStateError(LedgerError):
    """The order is not in a state that allows the operation."""
