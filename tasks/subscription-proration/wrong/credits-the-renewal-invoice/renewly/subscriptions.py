from dataclasses import dataclass
from datetime import date

from .coupons import Coupon
from .errors import BillingError
from .periods import period


@dataclass
class Subscription:
    id: str
    customer: str
    plan: str
    interval: str
    unit_price: int
    seats: int
    started: date
    anchor: date  # the end of the trial, if there is one
    coupon: Coupon | None = None
    billed: int = 0  # periods invoiced so far
    cancelled: date | None = None
    before_anchor: int = 0  # how many of the invoiced periods came before the anchor
    scheduled: dict | None = None  # the terms of the next period, if they differ
    changed: date | None = None

    def adopt(self, terms, on):
        if terms["interval"] != self.interval:
            self.anchor, self.before_anchor = on, self.billed
        self.plan, self.interval = terms["plan"], terms["interval"]
        self.unit_price, self.seats = terms["unit_price"], terms["seats"]

    def adopt_scheduled(self):
        if self.scheduled:
            self.adopt(self.scheduled, self.next_period()[0])
            self.scheduled = None

    @property
    def rate(self):
        return self.unit_price * self.seats

    def next_period(self):
        return period(self.anchor, self.interval, self.billed - self.before_anchor)

    def current_period(self):
        return period(self.anchor, self.interval, self.billed - self.before_anchor - 1)

    def check_operation(self, on):
        if self.cancelled:
            raise BillingError(f"{self.id} is cancelled")
        earliest = self.current_period()[0] if self.billed else self.started
        earliest = max(earliest, self.changed or earliest)
        if on < earliest:
            raise BillingError(f"{self.id} cannot be changed before {earliest}")
