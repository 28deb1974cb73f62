from .accounts import CASH
from .errors import AmountError, LedgerError
from .journal import credits, debits
from .money import format_cents, require_positive
from .shares import split_refund


def refund(journal, order, amount):
    require_positive(amount)
    order.require_undisputed()
    if amount > order.refundable:
        raise AmountError(f"only {format_cents(order.refundable)} of order {order.id} can be refunded")
    parts = split_refund(journal, order, amount)
    entry = journal.post("refund", order.id, debits(parts) + credits({CASH: amount}))
    order.refunded += amount
    return entry


def void(journal, orders, entry_id):
    original = journal.get(entry_id)
    if original.kind != "refund":
        raise LedgerError(f"entry {entry_id} is not a refund")
    order = orders.get(original.ref)
    order.require_undisputed()
    entry = journal.reverse(entry_id)
    order.refunded -= sum(p.amount for p in original.postings if p.account == CASH)
    return entry
