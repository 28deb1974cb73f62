from .accounts import CASH, COMMISSION, seller
from .journal import credits, debits
from .money import require_positive


def goodwill(journal, order, amount):
    require_positive(amount)
    return journal.post("goodwill", order.id, debits({COMMISSION: amount}) + credits({CASH: amount}))


def penalty(journal, order, amount):
    require_positive(amount)
    postings = debits({seller(order.seller_id): amount}) + credits({COMMISSION: amount})
    return journal.post("penalty", order.id, postings)
