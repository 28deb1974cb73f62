from datetime import date

from renewly import Billing, Coupon


def test_month_end_anchor_and_coupon():
    billing = Billing()
    billing.add_plan("basic", "month", 1000)
    billing.subscribe("c1", "basic", date(2025, 1, 31), coupon=Coupon(10, 2))
    issued = billing.run(date(2025, 3, 31))
    assert [(invoice.dated.day, invoice.total) for invoice in issued] == [(31, 900), (28, 900), (31, 1000)]


def test_cancelling_gives_credit():
    billing = Billing()
    billing.add_plan("basic", "month", 3000)
    sub = billing.subscribe("c1", "basic", date(2025, 4, 1))
    billing.cancel(sub, date(2025, 4, 21))
    assert Billing.restore(billing.snapshot()).credit("c1") == 1000
