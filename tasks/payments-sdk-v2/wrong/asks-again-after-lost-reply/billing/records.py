from dataclasses import dataclass
from decimal import Decimal

from .money import from_wire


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


def receipt(payment):
    return Receipt(
        payment.id,
        payment.reference,
        from_wire(payment.amount, payment.currency),
        payment.currency.upper(),
        from_wire(payment.fee, payment.fee_currency),
        payment.created // 1000,
    )
