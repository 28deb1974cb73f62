import itertools


class Orders:
    def __init__(self):
        self._rows = {}
        self._ids = itertools.count(1)

    def next_id(self):
        return next(self._ids)

    def save(self, order):
        self._rows[order.id] = order

    def get(self, order_id):
        return self._rows[order_id]

    def with_status(self, status):
        """Oldest first."""
        return [order for _, order in sorted(self._rows.items()) if order.status == status]
