import time

from paylane.v2 import Client

from . import checkout, refunds, renewals, statements
from .calls import Caller


class Billing:
    def __init__(self, transport, sleep=time.sleep):
        self._client = Client(transport)
        self._call = Caller(sleep)

    def pay(self, order_id, amount, currency, card):
        """A buyer is waiting: this only sleeps between tries of a failed request."""
        return checkout.pay(self._client, self._call, order_id, amount, currency, card)

    def renew(self, subscription_id, period, amount, currency, cards):
        return renewals.renew(self.pay, subscription_id, period, amount, currency, cards)

    def refund(self, payment_id, ticket_id, amount=None):
        return refunds.refund(self._client, self._call, payment_id, ticket_id, amount)

    def refundable(self, payment_id):
        return refunds.refundable(self._client, self._call, payment_id)

    def statement(self, start, end):
        return statements.statement(self._client, self._call, start, end)
