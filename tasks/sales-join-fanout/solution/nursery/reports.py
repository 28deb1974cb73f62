"""Monthly reports. A month is "YYYY-MM", and covers the orders placed in it that are not cancelled."""


def by_region(conn, month):
    """Every region by name, quiet ones too, with its number of orders and the cents sold and paid on them."""
    rows = conn.execute(
        """
        SELECT r.name AS region,
               count(o.id) AS orders,
               coalesce(sum(l.cents), 0) AS sold,
               coalesce(sum(p.cents), 0) AS paid
        FROM regions r
        LEFT JOIN orders o ON o.region = r.name AND substr(o.placed_on, 1, 7) = ? AND NOT o.cancelled
        LEFT JOIN (SELECT order_id, sum(quantity * unit_cents) AS cents FROM lines GROUP BY order_id) l
            ON l.order_id = o.id
        LEFT JOIN (SELECT order_id, sum(cents) AS cents FROM payments GROUP BY order_id) p ON p.order_id = o.id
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
        SELECT l.sku, sum(l.quantity) AS units
        FROM lines l
        JOIN orders o ON o.id = l.order_id
        WHERE substr(o.placed_on, 1, 7) = ? AND NOT o.cancelled AND o.id IN (SELECT order_id FROM payments)
        GROUP BY l.sku
        ORDER BY units DESC, l.sku
        LIMIT ?
        """,
        (month, top),
    )
    return [dict(row) for row in rows]
