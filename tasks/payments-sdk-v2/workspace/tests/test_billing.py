from decimal import Decimal

from billing import Billing
from paylane.sandbox import Sandbox


def test_pay_and_refund():
    billing = Billing(Sandbox())
    paid = billing.pay("order-1", Decimal("19.99"), "EUR", "card-1")
    assert billing.refund(paid.payment_id, "ticket-1", Decimal("5")).amount == 5
    assert billing.refundable(paid.payment_id) == Decimal("14.99")
