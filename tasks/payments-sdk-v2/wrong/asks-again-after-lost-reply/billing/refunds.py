from .calls import key_for
from .errors import OverRefund, UnknownPayment
from .money import from_wire, to_wire
from .records import Credit


def _settled(client, call, payment_id):
    payment = call(client.get_payment, payment_id)
    if payment.status != "succeeded":
        raise UnknownPayment(payment_id)
    return payment, payment.amount - sum(r.amount for r in payment.refunds)


def refundable(client, call, payment_id):
    payment, left = _settled(client, call, payment_id)
    return from_wire(left, payment.currency)


def refund(client, call, payment_id, ticket_id, amount):
    payment, left = _settled(client, call, payment_id)
    made = next((r for r in payment.refunds if r.reference == ticket_id), None)
    if made is None:
        if amount is None and not left:
            raise OverRefund(payment_id)
        made = call(
            client.create_refund,
            payment_id=payment_id,
            amount=left if amount is None else to_wire(amount, payment.currency.upper()),
            reference=ticket_id,
            idempotency_key=key_for("refund", payment_id, ticket_id),
        )
    return Credit(made.id, from_wire(made.amount, payment.currency))
