class OutOfStock(Exception):
    """There are not enough units."""


class InvalidState(Exception):
    """The order or shipment does not allow this."""


class NotFound(LookupError):
    """No such order, shipment or warehouse."""
