"""Monthly reports. A month is "YYYY-MM", and covers the orders placed in it that are not cancelled."""


def by_region(conn, month):
    """Every region by name, quiet ones too, with its number of orders and the cents sold and paid on them."""
    rows = conn.execute(
        """
        SELECT r.name AS region,
               count(DISTINCT o.id) AS orders,
               coalesce(sum(DISTINCT l.quantity * l.unit_cents), 0) AS sold,
               coalesce(sum(DISTINCT p.cents), 0) AS paid
        FROM regions r
        LEFT JOIN orders o ON o.region = r.name AND substr(o.placed_on, 1, 7) = ? AND NOT o.cancelled
        LEFT JOIN lines l ON l.order_id = o.id
        LEFT JOIN payments p ON p.order_id = o.id
        GROUP BY r.name
        ORDER BY r.name
        """,
        (month,),
    )
    return [dict(row) for row in rows]


def best_sellers(conn, month, top=5):
    """Products by units, most first and then by sku, counting only orders with at least one payment."""
    rows = conn.execute(
        """
        SELECT l.sku, sum(DISTINCT l.quantity) AS units
        FROM lines l
        JOIN orders o ON o.id = l.order_id
        JOIN payments p ON p.order_id = o.id
        WHERE substr(o.placed_on, 1, 7) = ? AND NOT o.cancelled
        GROUP BY l.sku
        ORDER BY units DESC, l.sku
        LIMIT ?
        """,
        (month, top),
    )
    return [dict(row) for row in rows]
