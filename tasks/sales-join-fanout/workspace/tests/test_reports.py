from nursery import db, orders, reports


def test_single_order():
    conn = db.connect()
    orders.add_region(conn, "North")
    orders.pay(conn, orders.place(conn, "North", "2024-03-04", [("fern", 2, 400)]), 800)
    assert reports.by_region(conn, "2024-03") == [{"region": "North", "orders": 1, "sold": 800, "paid": 800}]
