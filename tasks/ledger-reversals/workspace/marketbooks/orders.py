from dataclasses import dataclass

from .errors import NotFound, OrderStateError


@dataclass
class Order:
    id: str
    seller_id: str
    price: int
    tax: int
    sale_entry: int = 0
    refunded: int = 0
    dispute_entry: int | None = None

    @property
    def paid(self):
        return self.price + self.tax

    @property
    def refundable(self):
        return self.paid - self.refunded

    def require_undisputed(self):
        if self.dispute_entry is not None:
            raise OrderStateError(f"order {self.id} is disputed")


class Orders:
    def __init__(self):
        self._orders = {}

    def __contains__(self, order_id):
        return order_id in self._orders

    def add(self, order):
        self._orders[order.id] = order

    def get(self, order_id):
        try:
            return self._orders[order_id]
        except KeyError:
            raise NotFound(f"no order {order_id}") from None
