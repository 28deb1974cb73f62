"""An in-memory Paylane account, usable as the transport of either client."""

from decimal import Decimal

from .v2 import exponent

PAGE = 5
INDEX_LAG = 60_000
KEY_LIFE = 86_400_000


def _major(amount, currency):
    return str(Decimal(amount).scaleb(-exponent(currency)))


def _minor(text, currency):
    return int(Decimal(text).scaleb(exponent(currency)))


def _left(payment):
    return payment["amount"] - sum(r["amount"] for r in payment["refunds"])


class Sandbox:
    def __init__(self, v1_enabled=True):
        self.v1_enabled = v1_enabled
        self.now = 1_700_000_000_000  # milliseconds; move it on by hand
        self.declining = {}  # card -> reason
        self.payments = []
        self._keys = {}

    def send(self, op, params):
        if op.startswith("v1.") and not self.v1_enabled:
            return {"error": "api_retired"}
        return getattr(self, "_" + op.replace(".", "_"))(**params)

    def _find(self, payment_id):
        return next((p for p in self.payments if p["id"] == payment_id), None)

    def _settled(self, payment_id):
        payment = self._find(payment_id)
        return payment if payment and payment["status"] == "succeeded" else None

    def _charge(self, amount, currency, card, reference):
        if type(amount) is not int or amount <= 0 or not currency.islower():
            return {"error": "invalid_request"}
        reason = self.declining.get(card)
        payment = {
            "id": f"pay_{len(self.payments) + 1}",
            "amount": amount,
            "currency": currency,
            "reference": reference,
            "status": "declined" if reason else "succeeded",
            "decline_reason": reason,
            "fee": 0 if reason else 35,
            "fee_currency": "eur",
            "created": self.now,
            "refunds": [],
        }
        self.payments.append(payment)
        return payment

    def _refund(self, payment_id, amount, reference):
        payment = self._settled(payment_id)
        if payment is None:
            return {"error": "not_found"}
        if type(amount) is not int or amount <= 0:
            return {"error": "invalid_request"}
        if amount > _left(payment):
            return {"error": "exceeds_payment"}
        refund = {"id": f"{payment_id}_r{len(payment['refunds']) + 1}", "amount": amount, "reference": reference}
        payment["refunds"] = [*payment["refunds"], refund]
        return refund

    def _once(self, key, action, *args):
        if not isinstance(key, str) or not 1 <= len(key) <= 64:
            return {"error": "invalid_request"}
        if key in self._keys:
            used, request, result = self._keys[key]
            if self.now - used < KEY_LIFE:
                if request != args:
                    return {"error": "idempotency_conflict", "resource_id": result["id"]}
                return {**result, "replayed": True}
        result = action(*args)
        if "error" not in result:
            self._keys[key] = (self.now, args, dict(result))
        return result

    def _v2_charge(self, amount, currency, card, reference, key):
        return self._once(key, self._charge, amount, currency, card, reference)

    def _v2_refund(self, payment_id, amount, reference, key):
        return self._once(key, self._refund, payment_id, amount, reference)

    def _v2_get(self, payment_id):
        return self._find(payment_id) or {"error": "not_found"}

    def _v2_list(self, reference, after, until, cursor):
        top = len(self.payments) if cursor is None else int(cursor)
        bottom = max(0, top - PAGE)
        items = [
            p
            for p in reversed(self.payments[bottom:top])
            if self.now - p["created"] >= INDEX_LAG
            and reference in (None, p["reference"])
            and (after is None or p["created"] > after)
            and (until is None or p["created"] <= until)
        ]
        return {"items": items, "next_cursor": str(bottom) if bottom else None}

    def _v1_view(self, p):
        return {
            "id": p["id"],
            "reference": p["reference"],
            "amount": _major(p["amount"], p["currency"]),
            "refunded": _major(p["amount"] - _left(p), p["currency"]),
            "currency": p["currency"].upper(),
            "fee": _major(p["fee"], p["fee_currency"]),
            "created": p["created"] // 1000,
        }

    def _v1_charge(self, amount, currency, card, reference):
        for p in self.payments:
            if p["reference"] == reference and p["status"] == "succeeded":
                return self._v1_view(p)
        p = self._charge(_minor(amount, currency.lower()), currency.lower(), card, reference)
        if "error" in p:
            return p
        if p["status"] == "declined":
            return {"error": "declined", "detail": p["decline_reason"]}
        return self._v1_view(p)

    def _v1_refund(self, payment_id, reference, amount):
        p = self._settled(payment_id)
        if p is None:
            return {"error": "not_found"}
        refund = next((r for r in p["refunds"] if r["reference"] == reference), None)
        if refund is None:
            if amount is None and not _left(p):
                return {"error": "exceeds_payment"}
            refund = self._refund(payment_id, _left(p) if amount is None else _minor(amount, p["currency"]), reference)
        return refund if "error" in refund else {**refund, "amount": _major(refund["amount"], p["currency"])}

    def _v1_get(self, payment_id):
        p = self._settled(payment_id)
        return self._v1_view(p) if p else {"error": "not_found"}

    def _v1_list(self, since, until, page):
        found = [p for p in self.payments if p["status"] == "succeeded" and since <= p["created"] // 1000 < until]
        return {"items": [self._v1_view(p) for p in found[(page - 1) * PAGE : page * PAGE]]}
