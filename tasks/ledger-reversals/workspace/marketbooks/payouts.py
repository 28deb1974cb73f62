from .accounts import CASH, seller
from .errors import AmountError
from .journal import credits, debits


def pay_out(journal, seller_id):
    account = seller(seller_id)
    owed = journal.balance(account)
    if owed <= 0:
        raise AmountError(f"nothing is owed to {seller_id}")
    return journal.post("payout", account, debits({account: owed}) + credits({CASH: owed}))
