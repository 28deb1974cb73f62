"""Which units are promised to which order. An allocation goes on counting units after they are packed or dispatched."""

from . import stock


def add(db, order_id, sku, warehouse, qty):
    stock.reserve(db, warehouse, sku, qty)
    return db.execute(
        "INSERT INTO allocations (order_id, sku, warehouse, qty) VALUES (?, ?, ?, ?)", (order_id, sku, warehouse, qty)
    ).lastrowid


def give_up(db, allocation, qty):
    db.execute("UPDATE allocations SET qty = qty - ? WHERE id = ?", (qty, allocation["id"]))
    stock.release(db, allocation["warehouse"], allocation["sku"], qty)


def shortfall(db, order_id, sku):
    return db.execute(
        """SELECT l.qty - COALESCE((SELECT SUM(a.qty) FROM allocations a
                                    WHERE a.order_id = l.order_id AND a.sku = l.sku), 0)
           FROM order_lines l WHERE l.order_id = ? AND l.sku = ?""",
        (order_id, sku),
    ).fetchone()[0]


def cover(db, order_id, sku):
    """Allocate as much of a line as possible. Returns what is still missing."""
    missing = shortfall(db, order_id, sku)
    for warehouse, available in stock.sources(db, sku):
        if qty := min(missing, available):
            add(db, order_id, sku, warehouse, qty)
            missing -= qty
    return missing


def fill_backorders(db):
    lines = db.execute(
        "SELECT order_id, sku FROM order_lines JOIN orders ON id = order_id WHERE status = 'open' ORDER BY id, sku"
    )
    for order_id, sku in lines.fetchall():
        cover(db, order_id, sku)


def unpacked(db, order_id):
    """The order's allocations that have units in no live shipment, with their number as `loose`."""
    rows = db.execute(
        """SELECT a.id, a.sku, a.warehouse,
                  a.qty - COALESCE((SELECT SUM(i.qty) FROM items i JOIN shipments s ON s.id = i.shipment_id
                                    WHERE i.allocation_id = a.id AND s.status != 'cancelled'), 0) AS loose
           FROM allocations a WHERE a.order_id = ? ORDER BY a.id""",
        (order_id,),
    )
    return [row for row in rows if row["loose"] > 0]


def release_unpacked(db, order_id):
    for row in unpacked(db, order_id):
        give_up(db, row, row["loose"])
