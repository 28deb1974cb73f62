from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True)
class Line:
    description: str
    quantity: Decimal
    unit_price: Decimal
    tax_percent: Decimal
    discount_percent: Decimal = Decimal(0)


@dataclass(frozen=True)
class Invoice:
    number: str
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Totals:
    net: Decimal
    tax_by_rate: dict[Decimal, Decimal]
    total: Decimal
