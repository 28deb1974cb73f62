class OrderError(Exception):
    """Something went wrong that the business has a procedure for."""


class OutOfStock(OrderError):
    pass


class PaymentDeclined(OrderError):
    pass


class InvalidState(OrderError):
    pass


class LedgerClosed(OrderError):
    pass


class WarehouseRefused(OrderError):
    pass


class LoyaltyUnavailable(OrderError):
    pass


class MailError(OrderError):
    pass
