from dataclasses import replace

from . import messages
from .errors import InvalidState, LoyaltyUnavailable, MailError, OutOfStock
from .model import Order, Status


class OrderService:
    def __init__(self, orders, inventory, payments, ledger, warehouse, loyalty, mailer, metrics):
        self.orders = orders
        self.inventory = inventory
        self.payments = payments
        self.ledger = ledger
        self.warehouse = warehouse
        self.loyalty = loyalty
        self.mailer = mailer
        self.metrics = metrics

    def place(self, customer, lines, notify=True):
        order = Order(self.orders.next_id(), customer, tuple(lines))
        try:
            self.inventory.reserve(order.lines)
        except OutOfStock:
            order = self._save(order, Status.BACKORDERED)
            if notify:
                self._mail(order, messages.backordered(order))
            return order
        return self._confirm(order, notify)

    def fill_backorder(self, order_id):
        order = self.orders.get(order_id)
        if order.status != Status.BACKORDERED:
            raise InvalidState(f"order {order_id} is {order.status}")
        self.inventory.reserve(order.lines)
        return self._confirm(order, notify=True)

    def _confirm(self, order, notify):
        entry = None
        try:
            order = replace(order, payment=self.payments.charge(order.customer, order.total))
            entry = self.ledger.book(order.id, order.total)
            self.warehouse.queue(order.id, order.lines)
        except Exception:
            if entry is not None:
                self.ledger.void(entry)
            if order.payment is not None:
                self.payments.refund(order.payment)
            self.inventory.release(order.lines)
            self._save(order, Status.FAILED)
            raise
        order = self._save(order, Status.CONFIRMED)
        try:
            points = self.loyalty.award(order.id, order.total)
        except LoyaltyUnavailable:
            points = 0
            self.metrics.increment("loyalty.skipped")
        if notify:
            self._mail(order, messages.confirmation(order, points))
        self.metrics.increment("orders.confirmed")
        return order

    def cancel(self, order_id, reason):
        order = self.orders.get(order_id)
        if order.status not in (Status.CONFIRMED, Status.BACKORDERED):
            raise InvalidState(f"order {order_id} is {order.status}")
        paid = order.status == Status.CONFIRMED
        if paid:
            self.warehouse.withdraw(order.id)
            self.payments.refund(order.payment)
            self.inventory.release(order.lines)
        order = self._save(order, Status.CANCELLED)
        if paid:
            self.ledger.book(order.id, -order.total)
            self.loyalty.revoke(order.id)
        self._mail(order, messages.cancellation(order, reason))
        self.metrics.increment("orders.cancelled")
        return order

    def _save(self, order, status):
        order = replace(order, status=status)
        self.orders.save(order)
        return order

    def _mail(self, order, text):
        try:
            self.mailer.send(order.customer, text)
        except MailError:
            self.metrics.increment("mail.failed")
