import importlib
import json
import operator
from decimal import Decimal

import pytest
from checkout import archive, receipt
from checkout.cart import Cart
from checkout.catalog import Catalog
from checkout.coupons import Coupon
from checkout.payments import gateway_requests, pay
from checkout.pricing import price
from checkout.refunds import RefundRefused, refund


def money_type():
    return importlib.import_module("checkout.money").Money


def money(minor, currency="EUR"):
    return money_type()(minor, currency)


def euros(*minors):
    return [money(minor) for minor in minors]


def order_of(*rows, currency="EUR", region="DE", coupon=None):
    """Rows are (category, price, quantity, grams); their skus are p0, p1 and so on."""
    text = "".join(f"p{n},{category},{cost},{grams}\n" for n, (category, cost, _, grams) in enumerate(rows))
    cart = Cart(Catalog("sku,category,price,grams\n" + text, currency))
    for n, row in enumerate(rows):
        cart.add(f"p{n}", row[2])
    return price(cart, region, coupon)


def test_value_object():
    assert len({money(5), money(5), money(5, "USD")}) == 2
    assert money(5) != money(5, "USD")
    amount = money(5)
    with pytest.raises((AttributeError, TypeError)):
        amount.minor = 6
    for bad in (5.0, "5", Decimal(5)):
        with pytest.raises(TypeError):
            money(bad)


@pytest.mark.parametrize(
    ("text", "currency", "minor", "shown"),
    [
        ("12.3", "EUR", 1230, "12.30"),
        ("-0.05", "EUR", -5, "-0.05"),
        ("1200", "JPY", 1200, "1200"),
        ("1.005", "KWD", 1005, "1.005"),
        ("0", "USD", 0, "0.00"),
    ],
)
def test_parse_and_str(text, currency, minor, shown):
    amount = money_type().parse(text, currency)
    assert (amount.minor, amount.currency, str(amount)) == (minor, currency, shown)


@pytest.mark.parametrize(("text", "currency"), [("1.005", "EUR"), ("1.5", "JPY"), ("ten", "EUR")])
def test_parse_refuses(text, currency):
    with pytest.raises(ValueError):
        money_type().parse(text, currency)


def test_arithmetic():
    assert money(5) + money(7) - money(2) == money(10)
    assert money(1) < money(2) <= money(2)
    assert [money(n) * Decimal("0.5") for n in (5, -5, 3)] == euros(3, -3, 2)
    assert money(5) * 3 == money(15)
    with pytest.raises(TypeError):
        money(5) * 0.5
    for op in (operator.add, operator.sub, operator.lt, operator.le, operator.gt, operator.ge):
        with pytest.raises(ValueError):
            op(money(5), money(5, "USD"))


def test_allocate():
    assert money(101).allocate([1, 1, 1]) == euros(34, 34, 33)
    assert money(-100).allocate([1, 1, 1]) == euros(-34, -33, -33)
    assert money(10).allocate([0, 4, 2, 1]) == euros(0, 6, 3, 1)
    assert money(10).allocate([1, 2]) == euros(3, 7)
    assert money(2).allocate([1, 4, 1]) == euros(1, 1, 0)
    for weights in ([], [0, 0]):
        with pytest.raises(ValueError):
            money(0).allocate(weights)


def test_catalog():
    catalog = Catalog("sku,category,price,grams\na,home,19.99,1\nb,home, 4.35 ,1", "EUR")
    assert [p.price for p in catalog.in_category("home")] == euros(435, 1999)


def test_discount_is_shared_among_covered_lines():
    order = order_of(("voucher", "10", 1, 0), *[("home", "10", 1, 0)] * 3, coupon=Coupon("C", off="1.00"))
    assert [line.discount for line in order.lines] == euros(0, 34, 33, 33)
    assert [line.tax for line in order.lines] == euros(0, 183, 184, 184)
    assert [order.gross, order.discount, order.tax, order.total] == euros(4000, 100, 551, 4451)


def test_percentage_is_the_decimal_that_was_written():
    assert order_of(("home", "5.00", 1, 0), coupon=Coupon("C", percent=33.3)).discount == money(167)
    assert order_of(("home", "50.00", 1, 0), coupon=Coupon("C", percent=8.29)).discount == money(415)
    assert order_of(("home", "5.00", 1, 0), coupon=Coupon("C", percent=0.7)).discount == money(4)


def test_tax_rate_is_the_decimal_that_was_written():
    assert order_of(("home", "2.00", 1, 0), currency="USD", region="US-CA").tax == money(15, "USD")


def test_tax_is_rounded_once_per_rate():
    order = order_of(("book", "1.05", 1, 0), ("home", "1.50", 1, 0), ("food", "1.05", 1, 0))
    assert [line.tax for line in order.lines] == euros(8, 29, 7)


def test_coupon_larger_than_the_order():
    order = order_of(("home", "3", 1, 0), ("book", "2", 1, 0), coupon=Coupon("C", off="20"))
    assert [order.discount, order.tax, order.total] == euros(500, 0, 0)
    assert pay(order).charges == []


def test_coupon_with_nothing_to_discount():
    for categories in (("food",), ("home",)):
        order = order_of(("home", "0", 2, 0), ("book", "1", 1, 0), coupon=Coupon("C", off="5", categories=categories))
        assert [order.discount, order.total] == euros(0, 107)


def test_empty_cart():
    order = order_of(coupon=Coupon("C", percent=10))
    assert [order.gross, order.net, order.tax, order.shipping, order.total] == euros(0, 0, 0, 0, 0)


def test_shipping():
    assert order_of(("home", "49.99", 1, 150)).shipping == money(407)
    assert order_of(("home", "50.00", 1, 150)).shipping == money(0)
    assert order_of(("home", "100", 1, 30), currency="JPY", region="JP").shipping == money(505, "JPY")


def test_instalments():
    order = order_of(("home", "1.001", 1, 0), currency="KWD", region="KW")
    payment = pay(order, instalments=3)
    assert payment.gift_card == money(0, "KWD")
    assert json.loads(json.dumps(gateway_requests(payment, "A"))) == [
        {"reference": f"A-{n + 1}", "amount": amount, "currency": "kwd", "due_in_days": 30 * n}
        for n, amount in enumerate([334, 334, 333])
    ]


def test_gift_card():
    order = order_of(("home", "10", 1, 0))
    assert pay(order, money(1188), 6).charges == euros(1, 1)
    payment = pay(order, money(5000))
    assert (payment.gift_card, payment.charges) == (money(1190), [])
    with pytest.raises(ValueError):
        pay(order, money(100, "USD"))


def test_refunds_add_up_across_the_archive():
    order = order_of(("home", "1.01", 5, 0), coupon=Coupon("C", off="0.07"))
    assert order.total == money(593)
    assert refund(order, "p0", 2) == money(238)
    order = archive.loads(archive.dumps(order))
    assert [refund(order, "p0", 2), refund(order, "p0")] == euros(237, 118)
    with pytest.raises(RefundRefused):
        refund(order, "p0")


def test_receipt():
    rows = receipt.render(order_of(("home", "1200", 10, 5), currency="JPY", region="JP")).splitlines()
    assert [row.split() for row in rows] == [
        ["10", "x", "p0", "¥12,000"],
        ["-" * 32],
        ["Tax", "¥1,200"],
        ["Total", "¥13,200"],
    ]
    rows = receipt.render(order_of(("home", "10", 1, 1000), coupon=Coupon("C", percent=10))).splitlines()
    assert rows[2:4] == ["Discount" + "-1.00 €".rjust(24), "Shipping" + "5.00 €".rjust(24)]


def test_archive_format():
    line = {
        "sku": "p0",
        "category": "home",
        "quantity": 1,
        "refunded_units": 0,
        "gross": 19.99,
        "discount": 0,
        "tax": 3.8,
    }
    written = json.loads(archive.dumps(order_of(("home", "19.99", 1, 1000))))
    assert written == {"currency": "EUR", "lines": [line], "shipping": 5}


@pytest.mark.parametrize(
    ("currency", "gross", "tax", "minor"),
    [("EUR", 59.96999999999999, 0.30000000000000004, 6027), ("JPY", 1200.0, 120, 1320), ("KWD", 1.005, 0.0, 1005)],
    ids=["EUR", "JPY", "KWD"],
)
def test_old_archives(currency, gross, tax, minor):
    line = {
        "sku": "a",
        "category": "home",
        "quantity": 3,
        "refunded_units": 0,
        "gross": gross,
        "discount": 0.0,
        "tax": tax,
    }
    order = archive.loads(json.dumps({"currency": currency, "lines": [line], "shipping": 0.0}))
    assert order.total == money(minor, currency)
    assert refund(order, "a", 3) == money(minor, currency)
