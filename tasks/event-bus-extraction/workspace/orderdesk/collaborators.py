"""In-memory versions of the systems around us. The real clients can also raise connection errors."""

from collections import Counter

from .errors import LedgerClosed, MailError, PaymentDeclined, WarehouseRefused


class Payments:
    def __init__(self):
        self.blocked = set()
        self.charges = []
        self.refunds = []

    def charge(self, customer, amount):
        if customer in self.blocked:
            raise PaymentDeclined(customer)
        self.charges.append((customer, amount))
        return f"pay-{len(self.charges)}"

    def refund(self, payment):
        self.refunds.append(payment)


class Ledger:
    def __init__(self):
        self.closed = False
        self.entries = []

    def book(self, order_id, amount):
        if self.closed:
            raise LedgerClosed("the period is closed")
        self.entries.append((order_id, amount))
        return len(self.entries) - 1

    def void(self, entry):
        self.entries[entry] = None


class Warehouse:
    def __init__(self):
        self.waiting = {}

    def queue(self, order_id, lines):
        self.waiting[order_id] = lines

    def withdraw(self, order_id):
        if self.waiting.pop(order_id, None) is None:
            raise WarehouseRefused(f"order {order_id} has already been picked")


class Loyalty:
    """The real one raises LoyaltyUnavailable during its maintenance window."""

    def __init__(self):
        self.points = {}

    def award(self, order_id, amount):
        self.points[order_id] = amount // 100
        return self.points[order_id]

    def revoke(self, order_id):
        self.points.pop(order_id, None)

    def earned(self, order_id):
        return self.points.get(order_id, 0)


class Mailer:
    def __init__(self):
        self.bouncing = set()
        self.sent = []

    def send(self, customer, text):
        if customer in self.bouncing:
            raise MailError(customer)
        self.sent.append((customer, text))


class Metrics:
    def __init__(self):
        self.counts = Counter()

    def increment(self, name):
        self.counts[name] += 1
