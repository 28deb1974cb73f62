"""Run every night by the scheduler."""

from collections import Counter

from . import allocation, shipments
from .db import set_status


def expire_unpaid(db, today):
    rows = db.execute("SELECT id FROM orders WHERE status = 'open' AND pay_by < ? ORDER BY id", (today,))
    overdue = [row["id"] for row in rows]
    for order_id in overdue:
        set_status(db, "orders", order_id, "expired")
        for shipment in shipments.packed(db, order_id):
            shipments.void(db, shipment)
        allocation.release_unpacked(db, order_id)
    # Only now, so that one overdue order is not handed the units of another.
    allocation.fill_backorders(db)
    return overdue


def recount(db):
    held = Counter()
    for (order_id,) in db.execute("SELECT id FROM orders WHERE status = 'open'").fetchall():
        for row in allocation.unpacked(db, order_id):
            held[row["warehouse"], row["sku"]] += row["loose"]
        for shipment in shipments.packed(db, order_id):
            for item in shipments.items(db, shipment["id"]):
                held[shipment["warehouse"], item["sku"]] += item["qty"]

    corrections = []
    for warehouse, sku, reserved in db.execute("SELECT warehouse, sku, reserved FROM stock ORDER BY 1, 2").fetchall():
        actual = held[warehouse, sku]
        if actual != reserved:
            db.execute("UPDATE stock SET reserved = ? WHERE warehouse = ? AND sku = ?", (actual, warehouse, sku))
            corrections.append((warehouse, sku, reserved, actual))
    return corrections
