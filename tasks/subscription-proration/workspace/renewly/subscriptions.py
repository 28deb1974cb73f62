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

    @property
    def rate(self):
        return self.unit_price * self.seats

    def next_period(self):
        return period(self.anchor, self.interval, self.billed)

    def current_period(self):
        return period(self.anchor, self.interval, self.billed - 1)

    def check_operation(self, on):
        if self.cancelled:
            raise BillingError(f"{self.id} is cancelled")
        earliest = self.current_period()[0] if self.billed else self.started
        if on < earliest:
            raise BillingError(f"{self.id} cannot be changed before {earliest}")
