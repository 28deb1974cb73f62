from . import events, messages
from .errors import LoyaltyUnavailable, MailError


def connect(bus, ledger, warehouse, loyalty, mailer, metrics):
    def mail(order, text):
        try:
            mailer.send(order.customer, text)
        except MailError:
            metrics.increment("mail.failed")

    def paid(event):
        event.entries.append(ledger.book(event.order_id, event.order.total))
        warehouse.queue(event.order_id, event.order.lines)

    def abandoned(event):
        for entry in event.entries:
            ledger.void(entry)

    def confirmed(event):
        try:
            points = loyalty.award(event.order_id, event.order.total)
        except LoyaltyUnavailable:
            points = 0
            metrics.increment("loyalty.skipped")
        if event.notify:
            mail(event.order, messages.confirmation(event.order, points))
        metrics.increment("orders.confirmed")

    def backordered(event):
        if event.notify:
            mail(event.order, messages.backordered(event.order))

    def cancelled(event):
        if event.paid:
            ledger.book(event.order_id, -event.order.total)
            loyalty.revoke(event.order_id)
        mail(event.order, messages.cancellation(event.order, event.reason))
        metrics.increment("orders.cancelled")

    bus.require(events.OrderPaid, paid)
    bus.require(events.OrderAbandoned, abandoned)
    bus.require(events.OrderConfirmed, confirmed)
    bus.require(events.OrderBackordered, backordered)
    bus.require(events.RefundRequested, lambda event: warehouse.withdraw(event.order_id))
    bus.require(events.OrderCancelled, cancelled)
