from itertools import count

from .calls import KeyInUse, key_for, listed
from .errors import Declined
from .money import to_wire
from .records import receipt


def pay(client, call, order_id, amount, currency, card):
    """The nth attempt at an order always uses the nth key.

    The index knows every attempt but those of the last minute, and their keys are still alive.
    """
    known = listed(client, call, reference=order_id)
    for payment in known:
        if payment.status == "succeeded":
            return receipt(payment)
    for attempt in count(len(known)):
        try:
            payment = call(
                client.create_payment,
                amount=to_wire(amount, currency),
                currency=currency.lower(),
                card=card,
                reference=order_id,
                idempotency_key=key_for("pay", order_id, attempt),
            )
            fresh = not payment.replayed
        except KeyInUse as exc:
            payment, fresh = call(client.get_payment, exc.resource_id), False
        if payment.status == "succeeded":
            return receipt(payment)
        if fresh:
            raise Declined(payment.decline_reason)
