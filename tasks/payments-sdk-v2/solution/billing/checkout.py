from itertools import count

from .calls import KeyInUse, key_for, listed
from .errors import Declined, UnknownPayment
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
        key = key_for("pay", order_id, attempt)
        earlier = _made_with(client, call, key)
        if earlier is None:
            break
        if earlier.status == "succeeded":
            return receipt(earlier)
    # The key was free, so even a replayed result is the answer to this call.
    payment = call(
        client.create_payment,
        amount=to_wire(amount, currency),
        currency=currency.lower(),
        card=card,
        reference=order_id,
        idempotency_key=key,
    )
    if payment.status != "succeeded":
        raise Declined(payment.decline_reason)
    return receipt(payment)


def _made_with(client, call, key):
    """The payment that a key created, if any, found with a request that cannot succeed and so leaves a free key free."""
    try:
        call(client.create_refund, payment_id="", amount=1, reference="", idempotency_key=key)
    except KeyInUse as exc:
        return call(client.get_payment, exc.resource_id)
    except UnknownPayment:
        return None
