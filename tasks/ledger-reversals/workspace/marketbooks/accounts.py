"""The chart of accounts."""

CASH = "cash"
COMMISSION = "commission"
TAX = "tax"

DEBIT = "debit"
CREDIT = "credit"


def seller(seller_id):
    return f"seller:{seller_id}"


def normal_side(account):
    """The side that increases the account."""
    return DEBIT if account == CASH else CREDIT


def opposite(side):
    return CREDIT if side == DEBIT else DEBIT
