from .errors import BadRequest, NotFound
from .models import COLUMNS, SOURCE, Part

EDITABLE = {"supplier_id", "shelf", "pack_cents", "pack_size", "on_hand", "on_order", "minimum", "counted_at"}


def add(conn, name, **values):
    if not values.keys() <= EDITABLE:
        raise BadRequest("unknown column")
    values["name"] = name
    sql = f"INSERT INTO parts ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
    with conn:
        return conn.execute(sql, list(values.values())).lastrowid


def get(conn, part_id):
    row = conn.execute(f"SELECT {COLUMNS} FROM {SOURCE} WHERE p.id = ?", (part_id,)).fetchone()
    if row is None:
        raise NotFound(part_id)
    return Part.from_row(row)


def order(conn, part_id, quantity):
    with conn:
        conn.execute("INSERT INTO orders (part_id, quantity) VALUES (?, ?)", (part_id, quantity))
        conn.execute("UPDATE parts SET on_order = on_order + ? WHERE id = ?", (quantity, part_id))


def count(conn, part_id, on_hand, at):
    with conn:
        conn.execute("UPDATE parts SET on_hand = ?, counted_at = ? WHERE id = ?", (on_hand, at.isoformat(), part_id))


def remove(conn, part_id):
    with conn:
        conn.execute("DELETE FROM parts WHERE id = ?", (part_id,))
