from dataclasses import dataclass

from .model import Order


@dataclass(frozen=True)
class OrderEvent:
    order: Order
    notify: bool = True

    @property
    def order_id(self):
        return self.order.id


class OrderConfirmed(OrderEvent): ...
class OrderBackordered(OrderEvent): ...
class RefundRequested(OrderEvent): ...


@dataclass(frozen=True, kw_only=True)
class OrderPaid(OrderEvent):
    entries: list  # filled in by handlers, and handed back if the order is abandoned


@dataclass(frozen=True, kw_only=True)
class OrderAbandoned(OrderEvent):
    entries: list


@dataclass(frozen=True, kw_only=True)
class OrderCancelled(OrderEvent):
    reason: str
    paid: bool


@dataclass(frozen=True)
class StockReceived:
    sku: str
    quantity: int


@dataclass(frozen=True)
class StockLow:
    sku: str
    remaining: int
