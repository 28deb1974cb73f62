"""Client for API v2. See UPGRADING.md."""

from dataclasses import dataclass

_EXPONENTS = {"jpy": 0, "krw": 0, "kwd": 3, "bhd": 3}


def exponent(currency):
    """An amount of 1 on the wire is 10 ** -exponent major units."""
    return _EXPONENTS.get(currency, 2)


class TransportError(Exception):
    pass


class ApiError(Exception):
    def __init__(self, code, resource_id=None):
        super().__init__(code)
        self.code = code
        self.resource_id = resource_id


@dataclass(frozen=True)
class Refund:
    id: str
    amount: int
    reference: str
    replayed: bool = False


@dataclass(frozen=True)
class Payment:
    id: str
    amount: int
    currency: str
    reference: str
    status: str  # "succeeded" or "declined"
    decline_reason: str | None
    fee: int
    fee_currency: str
    created: int
    refunds: tuple[Refund, ...]
    replayed: bool = False


@dataclass(frozen=True)
class Page:
    items: list[Payment]
    next_cursor: str | None


def _payment(raw):
    return Payment(**{**raw, "refunds": tuple(Refund(**r) for r in raw["refunds"])})


class Client:
    def __init__(self, transport):
        self._transport = transport

    def _send(self, op, **params):
        try:
            reply = self._transport.send("v2." + op, params)
        except OSError as exc:
            raise TransportError(str(exc)) from exc
        if "error" in reply:
            raise ApiError(reply["error"], reply.get("resource_id"))
        return reply

    def create_payment(self, *, amount, currency, card, reference, idempotency_key):
        return _payment(
            self._send("charge", amount=amount, currency=currency, card=card, reference=reference, key=idempotency_key)
        )

    def create_refund(self, *, payment_id, amount, reference, idempotency_key):
        return Refund(
            **self._send("refund", payment_id=payment_id, amount=amount, reference=reference, key=idempotency_key)
        )

    def get_payment(self, payment_id):
        return _payment(self._send("get", payment_id=payment_id))

    def list_payments(self, *, reference=None, created_after=None, created_until=None, cursor=None):
        reply = self._send("list", reference=reference, after=created_after, until=created_until, cursor=cursor)
        return Page([_payment(raw) for raw in reply["items"]], reply["next_cursor"])
