from dataclasses import dataclass
from decimal import Decimal

from .money import Money


@dataclass(frozen=True)
class Coupon:
    """As entered by marketing: percent=12.5, or off="5.00" in the currency of the shop."""

    code: str
    percent: float | None = None
    off: str | None = None
    categories: tuple[str, ...] = ()

    def __post_init__(self):
        if (self.percent is None) == (self.off is None):
            raise ValueError("a coupon has either percent or off")
        if self.percent is not None and not 0 < self.percent <= 100:
            raise ValueError("percent must be above 0 and at most 100")

    def covers(self, line):
        if line.category == "voucher":
            return False
        return not self.categories or line.category in self.categories


def apply_coupon(order, coupon):
    lines = [line for line in order.lines if coupon.covers(line)]
    base = sum((line.gross for line in lines), Money(0, order.currency))
    if not base:
        return
    worth = Money.parse(coupon.off, order.currency) if coupon.off else base * (Decimal(str(coupon.percent)) / 100)
    for line, share in zip(lines, min(base, worth).allocate([line.gross.minor for line in lines])):
        line.discount = share
