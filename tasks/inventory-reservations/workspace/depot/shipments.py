from . import allocation, stock
from .db import fetch, set_status
from .errors import InvalidState


def _create(db, order_id, warehouse):
    return db.execute("INSERT INTO shipments (order_id, warehouse) VALUES (?, ?)", (order_id, warehouse)).lastrowid


def _add_item(db, shipment_id, allocation_id, sku, qty):
    db.execute(
        "INSERT INTO items (shipment_id, allocation_id, sku, qty) VALUES (?, ?, ?, ?)",
        (shipment_id, allocation_id, sku, qty),
    )


def items(db, shipment_id):
    return db.execute("SELECT * FROM items WHERE shipment_id = ? AND qty > 0 ORDER BY id", (shipment_id,)).fetchall()


def packed(db, order_id):
    return db.execute("SELECT * FROM shipments WHERE order_id = ? AND status = 'packed'", (order_id,)).fetchall()


def pack(db, order_id):
    fetch(db, "orders", order_id, "open")
    created = {}
    for row in allocation.unpacked(db, order_id):
        if row["warehouse"] not in created:
            created[row["warehouse"]] = _create(db, order_id, row["warehouse"])
        _add_item(db, created[row["warehouse"]], row["id"], row["sku"], row["loose"])
    return created


def split(db, shipment_id, quantities, warehouse=None):
    source = fetch(db, "shipments", shipment_id, "packed")
    warehouse = warehouse or source["warehouse"]
    stock.require_warehouse(db, warehouse)
    new_id = _create(db, source["order_id"], warehouse)
    wanted = dict(quantities)
    for item in items(db, shipment_id):
        sku = item["sku"]
        qty = min(item["qty"], wanted.get(sku, 0))
        if not qty:
            continue
        wanted[sku] -= qty
        if warehouse != source["warehouse"]:
            stock.reserve(db, warehouse, sku, qty)
            stock.release(db, source["warehouse"], sku, qty)
        db.execute("UPDATE items SET qty = qty - ? WHERE id = ?", (qty, item["id"]))
        _add_item(db, new_id, item["allocation_id"], sku, qty)
    if any(wanted.values()):
        raise InvalidState("the shipment does not contain that much")
    if not items(db, shipment_id):
        set_status(db, "shipments", shipment_id, "cancelled")
    return new_id


def void(db, shipment):
    for item in items(db, shipment["id"]):
        stock.release(db, shipment["warehouse"], item["sku"], item["qty"])
    set_status(db, "shipments", shipment["id"], "cancelled")


def cancel(db, shipment_id):
    void(db, fetch(db, "shipments", shipment_id, "packed"))
    allocation.fill_backorders(db)


def dispatch(db, shipment_id):
    shipment = fetch(db, "shipments", shipment_id, "packed")
    for item in items(db, shipment_id):
        stock.take(db, shipment["warehouse"], item["sku"], item["qty"])
    set_status(db, "shipments", shipment_id, "dispatched")
    settle(db, shipment["order_id"])


def settle(db, order_id):
    """Mark the order as shipped if nothing is left to send."""
    ordered = db.execute("SELECT SUM(qty) FROM order_lines WHERE order_id = ?", (order_id,)).fetchone()[0]
    sent = db.execute(
        """SELECT SUM(i.qty) FROM items i JOIN shipments s ON s.id = i.shipment_id
           WHERE s.order_id = ? AND s.status = 'dispatched'""",
        (order_id,),
    ).fetchone()[0]
    if sent == ordered:
        set_status(db, "orders", order_id, "shipped")
