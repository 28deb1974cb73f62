from checkout import archive, receipt
from checkout.cart import Cart
from checkout.catalog import Catalog
from checkout.coupons import Coupon
from checkout.payments import gateway_requests, pay
from checkout.pricing import price

PRICES = """
sku,category,price,grams
mug,home,10.00,500
atlas,book,20.00,1000
"""


def make_order():
    cart = Cart(Catalog(PRICES, "EUR")).add("mug", 2).add("atlas")
    return price(cart, "DE", Coupon("TEN", percent=10))


def test_card_is_charged_the_total():
    [request] = gateway_requests(pay(make_order()), "A1")
    assert request == {"reference": "A1-1", "amount": 4678, "currency": "eur", "due_in_days": 0}


def test_receipt_of_an_archived_order():
    order = archive.loads(archive.dumps(make_order()))
    assert receipt.render(order).splitlines()[-1].split() == ["Total", "46.78", "€"]
