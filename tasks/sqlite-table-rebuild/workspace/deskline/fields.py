"""Site-defined ticket fields. Each is a real column, so that sites can index it."""

import re

from .db import literal, quote
from .errors import NotFound

KINDS = {"text": "TEXT COLLATE NOCASE", "number": "INTEGER", "user": "INTEGER REFERENCES users (id) ON DELETE SET NULL"}


def column(name):
    if not re.fullmatch(r"[a-z][a-z0-9 _]*", name):
        raise ValueError(f"bad field name: {name!r}")
    return quote("cf_" + name)


def add(conn, name, kind, default=None, choices=None):
    """Add a field; works at every schema version. A field with a default is required."""
    sql = f"ALTER TABLE tickets ADD COLUMN {column(name)} {KINDS[kind]}"
    if default is not None:
        sql += f" NOT NULL DEFAULT {literal(default)}"
    if choices:
        sql += f" CHECK ({column(name)} IN ({', '.join(map(literal, choices))}))"
    conn.execute(sql)


def put(conn, ticket_id, name, value):
    conn.execute(f"UPDATE tickets SET {column(name)} = ? WHERE id = ?", (value, ticket_id))


def values(conn, ticket_id):
    row = conn.execute("SELECT * FROM tickets WHERE id = ?", (ticket_id,)).fetchone()
    if row is None:
        raise NotFound(f"ticket {ticket_id}")
    return {key[3:]: row[key] for key in row.keys() if key.startswith("cf_")}
