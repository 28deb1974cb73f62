from dataclasses import dataclass

from .currencies import decimals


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
    base = sum(line.gross for line in lines)
    if not base:
        return
    worth = min(base, float(coupon.off) if coupon.off else base * coupon.percent / 100)
    for line in lines:
        line.discount = round(worth * line.gross / base, decimals(order.currency))
