from .accounts import CASH
from .errors import AmountError
from .journal import credits, debits
from .money import require_positive


def record_sale(journal, pricing, order):
    require_positive(order.price)
    if order.tax < 0:
        raise AmountError("tax cannot be negative")
    entry = journal.post("sale", order.id, debits({CASH: order.paid}) + credits(pricing.shares(order)))
    order.sale_entry = entry.id
    return entry
