"""The counters that the shop front reads."""

from .errors import NotFound, OutOfStock


def require_warehouse(db, code):
    if not db.execute("SELECT 1 FROM warehouses WHERE code = ?", (code,)).fetchone():
        raise NotFound(f"warehouses: {code}")


def level(db, warehouse, sku):
    row = db.execute("SELECT on_hand, reserved FROM stock WHERE warehouse = ? AND sku = ?", (warehouse, sku)).fetchone()
    return tuple(row) if row else (0, 0)


def sources(db, sku):
    """(warehouse, available units), the preferred warehouse first."""
    return db.execute(
        """SELECT warehouse, on_hand - reserved FROM stock JOIN warehouses ON code = warehouse
           WHERE sku = ? AND on_hand > reserved ORDER BY priority, code""",
        (sku,),
    ).fetchall()


def receive(db, warehouse, sku, qty):
    require_warehouse(db, warehouse)
    db.execute(
        """INSERT INTO stock (warehouse, sku, on_hand) VALUES (?, ?, ?)
           ON CONFLICT (warehouse, sku) DO UPDATE SET on_hand = on_hand + excluded.on_hand""",
        (warehouse, sku, qty),
    )


def reserve(db, warehouse, sku, qty):
    on_hand, reserved = level(db, warehouse, sku)
    if qty > on_hand - reserved:
        raise OutOfStock(f"{sku} in {warehouse}")
    db.execute("UPDATE stock SET reserved = reserved + ? WHERE warehouse = ? AND sku = ?", (qty, warehouse, sku))


def release(db, warehouse, sku, qty):
    db.execute("UPDATE stock SET reserved = MAX(0, reserved - ?) WHERE warehouse = ? AND sku = ?", (qty, warehouse, sku))


def take(db, warehouse, sku, qty):
    """Reserved units leave the building."""
    if qty > level(db, warehouse, sku)[0]:
        raise OutOfStock(f"{sku} in {warehouse}")
    release(db, warehouse, sku, qty)
    db.execute("UPDATE stock SET on_hand = on_hand - ? WHERE warehouse = ? AND sku = ?", (qty, warehouse, sku))
