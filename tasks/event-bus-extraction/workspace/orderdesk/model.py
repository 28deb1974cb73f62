from dataclasses import dataclass
from enum import StrEnum


class Status(StrEnum):
    NEW = "new"
    BACKORDERED = "backordered"
    CONFIRMED = "confirmed"
    CANCELLED = "cancelled"
    FAILED = "failed"


@dataclass(frozen=True)
class Line:
    sku: str
    quantity: int
    price: int


@dataclass(frozen=True)
class Order:
    id: int
    customer: str
    lines: tuple
    status: Status = Status.NEW
    payment: str | None = None

    @property
    def total(self):
        return sum(line.quantity * line.price for line in self.lines)
