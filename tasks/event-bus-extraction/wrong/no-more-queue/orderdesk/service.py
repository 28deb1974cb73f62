from dataclasses import replace

from . import events
from .errors import InvalidState, OutOfStock
from .model import Order, Status


class OrderService:
    def __init__(self, orders, inventory, payments, bus):
        self.orders = orders
        self.inventory = inventory
        self.payments = payments
        self.bus = bus

    def place(self, customer, lines, notify=True):
        order = Order(self.orders.next_id(), customer, tuple(lines))
        try:
            self.inventory.reserve(order.lines)
        except OutOfStock:
            order = self._save(order, Status.BACKORDERED)
            self.bus.publish(events.OrderBackordered(order, notify))
            return order
        return self._confirm(order, notify)

    def fill_backorder(self, order_id):
        order = self.orders.get(order_id)
        if order.status != Status.BACKORDERED:
            raise InvalidState(f"order {order_id} is {order.status}")
        self.inventory.reserve(order.lines)
        return self._confirm(order, notify=True)

    def _confirm(self, order, notify):
        entries = []
        try:
            order = replace(order, payment=self.payments.charge(order.customer, order.total))
            self.bus.publish(events.OrderPaid(order, entries=entries))
        except Exception:
            self.bus.publish(events.OrderAbandoned(order, entries=entries))
            if order.payment is not None:
                self.payments.refund(order.payment)
            self.inventory.release(order.lines)
            self._save(order, Status.FAILED)
            raise
        order = self._save(order, Status.CONFIRMED)
        self.bus.publish(events.OrderConfirmed(order, notify))
        return order

    def cancel(self, order_id, reason):
        order = self.orders.get(order_id)
        if order.status not in (Status.CONFIRMED, Status.BACKORDERED):
            raise InvalidState(f"order {order_id} is {order.status}")
        paid = order.status == Status.CONFIRMED
        if paid:
            self.bus.publish(events.RefundRequested(order))
            self.payments.refund(order.payment)
            self.inventory.release(order.lines)
        order = self._save(order, Status.CANCELLED)
        self.bus.publish(events.OrderCancelled(order, reason=reason, paid=paid))
        return order

    def _save(self, order, status):
        order = replace(order, status=status)
        self.orders.save(order)
        return order
