from dataclasses import dataclass

from .errors import BillingError
from .money import share


@dataclass(frozen=True)
class Coupon:
    percent: int
    periods: int

    def __post_init__(self):
        if not 0 < self.percent <= 100 or self.periods < 1:
            raise BillingError("invalid coupon")


def discounted(cents, coupon, period_index):
    if coupon is None or period_index >= coupon.periods:
        return cents
    return cents - share(cents, coupon.percent, 100)
