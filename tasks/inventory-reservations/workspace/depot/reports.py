from collections import Counter

from . import allocation, shipments
from .db import fetch


def shipment(db, shipment_id):
    row = fetch(db, "shipments", shipment_id)
    contents = Counter()
    for item in shipments.items(db, shipment_id):
        contents[item["sku"]] += item["qty"]
    return {"status": row["status"], "warehouse": row["warehouse"], "contents": dict(contents)}


def order(db, order_id):
    row = fetch(db, "orders", order_id)
    backordered = {}
    if row["status"] == "open":
        for (sku,) in db.execute("SELECT sku FROM order_lines WHERE order_id = ?", (order_id,)).fetchall():
            if missing := allocation.shortfall(db, order_id, sku):
                backordered[sku] = missing
    return {"status": row["status"], "address": row["address"], "backordered": backordered}
