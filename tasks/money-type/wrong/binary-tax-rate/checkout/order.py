from dataclasses import dataclass

from .money import Money


@dataclass
class Line:
    sku: str
    category: str
    quantity: int
    gross: Money
    discount: Money
    tax: Money
    refunded_units: int = 0

    @property
    def net(self):
        return self.gross - self.discount

    @property
    def total(self):
        return self.net + self.tax


@dataclass
class Order:
    currency: str
    lines: list[Line]
    shipping: Money

    def _sum(self, name):
        return sum((getattr(line, name) for line in self.lines), Money(0, self.currency))

    @property
    def gross(self):
        return self._sum("gross")

    @property
    def discount(self):
        return self._sum("discount")

    @property
    def net(self):
        return self._sum("net")

    @property
    def tax(self):
        return self._sum("tax")

    @property
    def total(self):
        return self._sum("total") + self.shipping

    def line(self, sku):
        for line in self.lines:
            if line.sku == sku:
                return line
        raise LookupError(f"{sku} is not in the order")
