"""What the help desk can do for a customer."""

from . import messages
from .errors import InvalidState
from .model import Line, Status


class Support:
    def __init__(self, service, mailer, loyalty):
        self.mailer = mailer
        self.loyalty = loyalty
        self.service = service

    def resend_confirmation(self, order_id):
        """Mail errors are not hidden here: the agent needs to see them."""
        order = self.service.orders.get(order_id)
        if order.status != Status.CONFIRMED:
            raise InvalidState(f"order {order_id} is {order.status}")
        self.mailer.send(order.customer, messages.confirmation(order, self.loyalty.earned(order.id)))

    def send_replacement(self, order_id):
        """The same goods again, free of charge. The agent tells the customer personally."""
        order = self.service.orders.get(order_id)
        lines = [Line(line.sku, line.quantity, 0) for line in order.lines]
        return self.service.place(order.customer, lines, notify=False)
