"""What the journal says about an order's shares."""

from .accounts import CASH
from .money import allocate


def sold(journal, order):
    return {p.account: p.amount for p in journal.get(order.sale_entry).postings if p.account != CASH}


def remaining(journal, order):
    left = sold(journal, order)
    for entry in journal.for_ref(order.id):
        if entry.kind == "refund" and not journal.is_reversed(entry.id):
            for posting in entry.postings:
                if posting.account != CASH:
                    left[posting.account] -= posting.amount
    return left


def split_refund(journal, order, amount):
    shares, left = sold(journal, order), remaining(journal, order)
    target = allocate(order.refunded + amount, shares)
    return {account: target[account] - (shares[account] - left[account]) for account in shares}
