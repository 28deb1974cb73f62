from dataclasses import dataclass, field
from datetime import date

from .errors import BillingError
from .periods import MONTHS


@dataclass
class Plan:
    code: str
    interval: str
    prices: dict[date, int] = field(default_factory=dict)

    def price_on(self, day):
        since = [start for start in self.prices if start <= day]
        return self.prices[max(since)]


class Catalog:
    def __init__(self):
        self.plans = {}

    def add(self, code, interval, cents):
        if code in self.plans:
            raise BillingError(f"duplicate plan: {code}")
        if interval not in MONTHS:
            raise BillingError(f"unknown interval: {interval}")
        self.plans[code] = Plan(code, interval, {date.min: cents})

    def get(self, code):
        if code not in self.plans:
            raise BillingError(f"unknown plan: {code}")
        return self.plans[code]
