from . import allocation, jobs, orders, reports, shipments, stock
from .db import connect


def _check(*quantities):
    if not quantities or min(quantities) < 1:
        raise ValueError("quantities must be positive")


class Depot:
    def __init__(self, path=":memory:"):
        self._db = connect(path)

    def close(self):
        self._db.close()

    def _run(self, action, *args):
        with self._db:
            return action(self._db, *args)

    def add_warehouse(self, code, priority):
        with self._db:
            self._db.execute("INSERT INTO warehouses VALUES (?, ?)", (code, priority))

    def receive(self, warehouse, sku, qty):
        _check(qty)
        with self._db:
            stock.receive(self._db, warehouse, sku, qty)
            allocation.fill_backorders(self._db)

    def level(self, warehouse, sku):
        """(on_hand, reserved)"""
        return stock.level(self._db, warehouse, sku)

    def available(self, sku):
        return sum(qty for _, qty in stock.sources(self._db, sku))

    def place_order(self, quantities, address="", backorder=False, pay_by=None):
        """pay_by is a day number, or None for an order that is already paid."""
        _check(*quantities.values())
        return self._run(orders.place, quantities, address, backorder, pay_by)

    def mark_paid(self, order_id):
        self._run(orders.mark_paid, order_id)

    def change_address(self, order_id, address):
        self._run(orders.change_address, order_id, address)

    def reduce(self, order_id, sku, by):
        _check(by)
        self._run(orders.reduce, order_id, sku, by)

    def cancel_order(self, order_id):
        self._run(orders.cancel, order_id)

    def pack(self, order_id):
        """The new shipments, as {warehouse: shipment id}."""
        return self._run(shipments.pack, order_id)

    def split(self, shipment_id, quantities, warehouse=None):
        _check(*quantities.values())
        return self._run(shipments.split, shipment_id, quantities, warehouse)

    def cancel_shipment(self, shipment_id):
        self._run(shipments.cancel, shipment_id)

    def dispatch(self, shipment_id):
        self._run(shipments.dispatch, shipment_id)

    def order(self, order_id):
        return reports.order(self._db, order_id)

    def shipment(self, shipment_id):
        return reports.shipment(self._db, shipment_id)

    def expire_unpaid(self, today):
        return self._run(jobs.expire_unpaid, today)

    def recount(self):
        return self._run(jobs.recount)
