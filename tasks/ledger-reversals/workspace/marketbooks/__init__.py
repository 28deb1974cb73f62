from .books import Books
from .errors import AmountError, LedgerError, NotFound, OrderStateError

__all__ = ["AmountError", "Books", "LedgerError", "NotFound", "OrderStateError"]
