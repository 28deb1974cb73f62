import pytest
from nursery import db, orders, reports


@pytest.fixture
def conn():
    conn = db.connect()
    for name in ["South", "North"]:
        orders.add_region(conn, name)
    return conn


def sale(conn, lines, payments, region="North", day="2024-03-04"):
    order_id = orders.place(conn, region, day, lines)
    for cents in payments:
        orders.pay(conn, order_id, cents)
    return order_id


def figures(conn):
    return [(r["region"], r["orders"], r["sold"], r["paid"]) for r in reports.by_region(conn, "2024-03")]


def test_instalments(conn):
    sale(conn, [("fern", 2, 1000), ("ivy", 3, 1000)], [2500, 2500])
    assert figures(conn) == [("North", 1, 5000, 5000), ("South", 0, 0, 0)]


def test_identical_lines_and_orders_all_count(conn):
    for _ in range(2):
        sale(conn, [("fern", 1, 300)] * 2, [200] * 3)
    assert figures(conn)[0] == ("North", 2, 1200, 1200)
    assert reports.best_sellers(conn, "2024-03") == [{"sku": "fern", "units": 4}]


def test_unpaid_orders_and_deposits(conn):
    sale(conn, [("fern", 1, 300), ("ivy", 1, 100)], [])
    sale(conn, [], [50, 50], region="South")
    assert figures(conn) == [("North", 1, 400, 0), ("South", 1, 0, 100)]
    assert reports.best_sellers(conn, "2024-03") == []


def test_cancelled_orders_and_other_months(conn):
    orders.cancel(conn, sale(conn, [("fern", 1, 300)], [300]))
    sale(conn, [("fern", 1, 300)], [300], region="South", day="2024-04-01")
    assert figures(conn) == [("North", 0, 0, 0), ("South", 0, 0, 0)]
    assert reports.best_sellers(conn, "2024-03") == []


def test_ranking(conn):
    sale(conn, [("fern", 2, 300)], [200] * 3)
    sale(conn, [("moss", 3, 100), ("ivy", 3, 100)], [600])
    assert reports.best_sellers(conn, "2024-03", top=2) == [{"sku": "ivy", "units": 3}, {"sku": "moss", "units": 3}]
