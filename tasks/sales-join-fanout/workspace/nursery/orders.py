def add_region(conn, name):
    conn.execute("INSERT INTO regions VALUES (?)", (name,))


def place(conn, region, placed_on, lines):
    """`lines` are (sku, quantity, unit_cents). A pre-order has none yet, but may have a deposit."""
    order_id = conn.execute("INSERT INTO orders (region, placed_on) VALUES (?, ?)", (region, placed_on)).lastrowid
    conn.executemany("INSERT INTO lines VALUES (?, ?, ?, ?)", [(order_id, *line) for line in lines])
    return order_id


def pay(conn, order_id, cents):
    conn.execute("INSERT INTO payments VALUES (?, ?)", (order_id, cents))


def cancel(conn, order_id):
    conn.execute("UPDATE orders SET cancelled = 1 WHERE id = ?", (order_id,))


def total(conn, order_id):
    sql = "SELECT coalesce(sum(quantity * unit_cents), 0) FROM lines WHERE order_id = ?"
    return conn.execute(sql, (order_id,)).fetchone()[0]
