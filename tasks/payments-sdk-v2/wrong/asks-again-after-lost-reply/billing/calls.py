"""Retries, and the translation of the SDK's errors into ours."""

import hashlib
import json

from paylane import v2

from .errors import BillingError, OverRefund, ProviderDown, UnknownPayment

PAUSES = (1, 4)
_ERRORS = {"not_found": UnknownPayment, "exceeds_payment": OverRefund}


class KeyInUse(BillingError):
    def __init__(self, resource_id):
        super().__init__(resource_id)
        self.resource_id = resource_id


def key_for(*parts):
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def listed(client, call, **filters):
    payments, cursor = [], None
    while True:
        page = call(client.list_payments, cursor=cursor, **filters)
        payments.extend(page.items)
        cursor = page.next_cursor
        if cursor is None:
            return payments


class Caller:
    def __init__(self, sleep):
        self._sleep = sleep

    def __call__(self, method, *args, **kwargs):
        for pause in (*PAUSES, None):
            try:
                return method(*args, **kwargs)
            except v2.TransportError as exc:
                failure = exc
            except v2.ApiError as exc:
                if exc.code == "idempotency_conflict":
                    raise KeyInUse(exc.resource_id) from exc
                if exc.code not in ("rate_limited", "unavailable"):
                    raise _ERRORS.get(exc.code, BillingError)(exc.code) from exc
                failure = exc
            if pause is not None:
                self._sleep(pause)
        raise ProviderDown(str(failure)) from failure
