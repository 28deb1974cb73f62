"""Client for API v1 (deprecated). Amounts are decimal strings, times are seconds."""


class PaylaneError(Exception):
    pass


class TemporaryError(PaylaneError):
    pass


class CardDeclined(PaylaneError):
    pass


class NoSuchCharge(PaylaneError):
    pass


class RefundTooLarge(PaylaneError):
    pass


_ERRORS = {
    "rate_limited": TemporaryError,
    "unavailable": TemporaryError,
    "declined": CardDeclined,
    "not_found": NoSuchCharge,
    "exceeds_payment": RefundTooLarge,
}


class Client:
    def __init__(self, transport):
        self._transport = transport

    def _send(self, op, **params):
        try:
            reply = self._transport.send("v1." + op, params)
        except OSError as exc:
            raise TemporaryError(str(exc)) from exc
        if "error" in reply:
            raise _ERRORS.get(reply["error"], PaylaneError)(reply.get("detail", reply["error"]))
        return reply

    def charge(self, amount, currency, card, reference):
        return self._send("charge", amount=amount, currency=currency, card=card, reference=reference)

    def refund(self, charge_id, reference, amount=None):
        """Without an amount, refunds the remainder."""
        return self._send("refund", payment_id=charge_id, reference=reference, amount=amount)

    def get_charge(self, charge_id):
        return self._send("get", payment_id=charge_id)

    def charges(self, since, until, page=1):
        """Successful charges with since <= created < until, oldest first. An empty page is the end."""
        return self._send("list", since=since, until=until, page=page)["items"]
