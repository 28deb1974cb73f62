import sqlite3

from .errors import InvalidState, NotFound

SCHEMA = """
CREATE TABLE IF NOT EXISTS warehouses (code TEXT PRIMARY KEY, priority INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS stock (
    warehouse TEXT NOT NULL REFERENCES warehouses,
    sku TEXT NOT NULL,
    on_hand INTEGER NOT NULL CHECK (on_hand >= 0),
    reserved INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (warehouse, sku)
);
CREATE TABLE IF NOT EXISTS orders (
    id INTEGER PRIMARY KEY,
    status TEXT NOT NULL DEFAULT 'open',
    address TEXT NOT NULL,
    pay_by INTEGER
);
CREATE TABLE IF NOT EXISTS order_lines (
    order_id INTEGER NOT NULL REFERENCES orders,
    sku TEXT NOT NULL,
    qty INTEGER NOT NULL,
    PRIMARY KEY (order_id, sku)
);
CREATE TABLE IF NOT EXISTS allocations (
    id INTEGER PRIMARY KEY,
    order_id INTEGER NOT NULL REFERENCES orders,
    sku TEXT NOT NULL,
    warehouse TEXT NOT NULL REFERENCES warehouses,
    qty INTEGER NOT NULL CHECK (qty >= 0)
);
CREATE TABLE IF NOT EXISTS shipments (
    id INTEGER PRIMARY KEY,
    order_id INTEGER NOT NULL REFERENCES orders,
    warehouse TEXT NOT NULL REFERENCES warehouses,
    status TEXT NOT NULL DEFAULT 'packed'
);
CREATE TABLE IF NOT EXISTS items (
    id INTEGER PRIMARY KEY,
    shipment_id INTEGER NOT NULL REFERENCES shipments,
    allocation_id INTEGER NOT NULL REFERENCES allocations,
    sku TEXT NOT NULL,
    qty INTEGER NOT NULL CHECK (qty >= 0)
);
"""


def connect(path):
    db = sqlite3.connect(path)
    db.row_factory = sqlite3.Row
    db.execute("PRAGMA foreign_keys = ON")
    db.executescript(SCHEMA)
    return db


def fetch(db, table, row_id, status=None):
    row = db.execute(f"SELECT * FROM {table} WHERE id = ?", (row_id,)).fetchone()
    if row is None:
        raise NotFound(f"{table}: {row_id}")
    if status and row["status"] != status:
        raise InvalidState(f"{table}: {row_id} is {row['status']}")
    return row


def set_status(db, table, row_id, status):
    db.execute(f"UPDATE {table} SET status = ? WHERE id = ?", (status, row_id))
