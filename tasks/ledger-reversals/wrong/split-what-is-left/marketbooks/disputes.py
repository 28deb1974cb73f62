from . import accounts
from .errors import OrderStateError
from .journal import credits, debits
from .pricing import DISPUTE_FEE
from .shares import remaining


def open_dispute(journal, order):
    order.require_undisputed()
    if not order.refundable:
        raise OrderStateError(f"order {order.id} has been refunded in full")
    withdrawal = debits(remaining(journal, order)) + credits({accounts.CASH: order.refundable})
    fee = debits({accounts.seller(order.seller_id): DISPUTE_FEE}) + credits({accounts.CASH: DISPUTE_FEE})
    entry = journal.post("dispute", order.id, withdrawal + fee)
    order.dispute_entry = entry.id
    return entry


def win_dispute(journal, order):
    if order.dispute_entry is None:
        raise OrderStateError(f"order {order.id} is not disputed")
    entry = journal.reverse(order.dispute_entry)
    order.dispute_entry = None
    return entry
