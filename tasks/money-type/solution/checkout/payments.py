from dataclasses import dataclass

from .money import Money

INSTALMENT_PLANS = (1, 3, 6)


@dataclass(frozen=True)
class Payment:
    currency: str
    gift_card: Money
    charges: list[Money]


def pay(order, gift_balance=None, instalments=1):
    if instalments not in INSTALMENT_PLANS:
        raise ValueError(f"no plan with {instalments} instalments")
    gift = min(gift_balance or Money(0, order.currency), order.total)
    parts = (order.total - gift).allocate([1] * instalments)
    return Payment(order.currency, gift, [part for part in parts if part])


def gateway_requests(payment, reference):
    """The JSON bodies for the card gateway, one per charge."""
    return [
        {
            "reference": f"{reference}-{number}",
            "amount": charge.minor,
            "currency": payment.currency.lower(),
            "due_in_days": 30 * (number - 1),
        }
        for number, charge in enumerate(payment.charges, 1)
    ]
