from datetime import timedelta

from . import cancellation, changes, renewals, snapshot
from .catalog import Catalog
from .errors import BillingError
from .ledger import Ledger
from .money import share
from .periods import MONTHS
from .subscriptions import Subscription


class Billing:
    def __init__(self):
        self._catalog = Catalog()
        self._subscriptions = {}
        self._ledger = Ledger()

    def _get(self, subscription_id):
        if subscription_id not in self._subscriptions:
            raise BillingError(f"unknown subscription: {subscription_id}")
        return self._subscriptions[subscription_id]

    def add_plan(self, code, interval, cents):
        self._catalog.add(code, interval, cents)

    def set_price(self, code, cents, since):
        self._catalog.get(code).prices[since] = cents

    def subscribe(self, customer, plan_code, on, seats=1, trial_days=0, coupon=None):
        """Return the new subscription's id. The next run invoices it."""
        plan = self._catalog.get(plan_code)
        if seats < 1:
            raise BillingError("at least one seat is needed")
        key = f"sub-{len(self._subscriptions) + 1}"
        anchor = on + timedelta(days=trial_days)
        self._subscriptions[key] = Subscription(
            key, customer, plan.code, plan.interval, plan.price_on(on), seats, on, anchor, coupon
        )
        return key

    def change_plan(self, subscription_id, plan_code, on, seats=None):
        return changes.change_plan(self._ledger, self._get(subscription_id), self._catalog.get(plan_code), on, seats)

    def cancel(self, subscription_id, on):
        return cancellation.cancel(self._ledger, self._get(subscription_id), on)

    def run(self, today):
        """Issue and return all renewal invoices that are due."""
        issued = []
        for sub in self._subscriptions.values():
            issued += renewals.catch_up(self._ledger, sub, today)
        return issued

    def upcoming(self, subscription_id):
        sub = self._get(subscription_id)
        return None if sub.cancelled else renewals.next_line(sub)

    def invoices(self, subscription_id):
        """Oldest first."""
        return self._ledger.of(self._get(subscription_id).id)

    def credit(self, customer):
        return self._ledger.credit.get(customer, 0)

    def mrr(self):
        paying = [sub for sub in self._subscriptions.values() if sub.billed and not sub.cancelled]
        return sum(share(sub.rate, 1, MONTHS[sub.interval]) for sub in paying)

    def snapshot(self):
        return snapshot.dump(self._catalog, self._subscriptions, self._ledger)

    @classmethod
    def restore(cls, text):
        billing = cls()
        snapshot.load(text, billing._catalog, billing._subscriptions, billing._ledger)
        return billing
