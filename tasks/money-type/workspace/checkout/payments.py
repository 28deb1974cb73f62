from dataclasses import dataclass

from .currencies import decimals

INSTALMENT_PLANS = (1, 3, 6)


@dataclass(frozen=True)
class Payment:
    currency: str
    gift_card: float
    charges: list[float]


def pay(order, gift_balance=None, instalments=1):
    if instalments not in INSTALMENT_PLANS:
        raise ValueError(f"no plan with {instalments} instalments")
    gift = min(gift_balance or 0.0, order.total)
    parts = [round((order.total - gift) / instalments, decimals(order.currency))] * instalments
    return Payment(order.currency, gift, [part for part in parts if part])


def gateway_requests(payment, reference):
    """The JSON bodies for the card gateway, one per charge."""
    return [
        {
            "reference": f"{reference}-{number}",
            "amount": round(charge * 10 ** decimals(payment.currency)),
            "currency": payment.currency.lower(),
            "due_in_days": 30 * (number - 1),
        }
        for number, charge in enumerate(payment.charges, 1)
    ]
