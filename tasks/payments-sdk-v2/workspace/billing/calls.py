"""Retries, and the translation of the SDK's errors into ours."""

from paylane import v1

from .errors import BillingError, Declined, OverRefund, ProviderDown, UnknownPayment

PAUSES = (1, 4)


class Caller:
    def __init__(self, sleep):
        self._sleep = sleep

    def __call__(self, method, *args, **kwargs):
        for pause in (*PAUSES, None):
            try:
                return method(*args, **kwargs)
            except v1.TemporaryError as exc:
                failure = exc
            except v1.CardDeclined as exc:
                raise Declined(str(exc)) from exc
            except v1.NoSuchCharge as exc:
                raise UnknownPayment(str(exc)) from exc
            except v1.RefundTooLarge as exc:
                raise OverRefund(str(exc)) from exc
            except v1.PaylaneError as exc:
                raise BillingError(str(exc)) from exc
            if pause is not None:
                self._sleep(pause)
        raise ProviderDown(str(failure)) from failure
