from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True)
class Receipt:
    payment_id: str
    order_id: str
    amount: Decimal
    currency: str  # upper case
    fee: Decimal  # in our settlement currency
    created: int  # seconds


@dataclass(frozen=True)
class Credit:
    refund_id: str
    amount: Decimal


def receipt(charge):
    return Receipt(
        charge["id"],
        charge["reference"],
        Decimal(charge["amount"]),
        charge["currency"],
        Decimal(charge["fee"]),
        charge["created"],
    )
