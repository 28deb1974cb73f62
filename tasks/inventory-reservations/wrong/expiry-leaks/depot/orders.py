from . import allocation, shipments
from .db import fetch, set_status
from .errors import InvalidState, OutOfStock


def place(db, quantities, address, backorder, pay_by):
    order_id = db.execute("INSERT INTO orders (address, pay_by) VALUES (?, ?)", (address, pay_by)).lastrowid
    for sku, qty in quantities.items():
        db.execute("INSERT INTO order_lines VALUES (?, ?, ?)", (order_id, sku, qty))
        if allocation.cover(db, order_id, sku) and not backorder:
            raise OutOfStock(sku)
    return order_id


def mark_paid(db, order_id):
    fetch(db, "orders", order_id, "open")
    db.execute("UPDATE orders SET pay_by = NULL WHERE id = ?", (order_id,))


def change_address(db, order_id, address):
    fetch(db, "orders", order_id, "open")
    db.execute("UPDATE orders SET address = ? WHERE id = ?", (address, order_id))
    for shipment in shipments.packed(db, order_id):
        shipments.void(db, shipment)


def reduce(db, order_id, sku, by):
    fetch(db, "orders", order_id, "open")
    if not db.execute("SELECT 1 FROM order_lines WHERE order_id = ? AND sku = ?", (order_id, sku)).fetchone():
        raise InvalidState(f"{sku} is not in the order")
    left = max(0, by - allocation.shortfall(db, order_id, sku))
    for row in reversed(allocation.unpacked(db, order_id)):
        if row["sku"] == sku and left:
            qty = min(left, row["loose"])
            allocation.give_up(db, row, qty)
            left -= qty
    if left:
        raise InvalidState("those units are already packed")
    db.execute("UPDATE order_lines SET qty = qty - ? WHERE order_id = ? AND sku = ?", (by, order_id, sku))
    shipments.settle(db, order_id)
    allocation.fill_backorders(db)


def cancel(db, order_id):
    fetch(db, "orders", order_id, "open")
    set_status(db, "orders", order_id, "cancelled")
    for shipment in shipments.packed(db, order_id):
        shipments.void(db, shipment)
    allocation.release_unpacked(db, order_id)
    allocation.fill_backorders(db)
