import pytest
from marketbooks import AmountError, Books, LedgerError, OrderStateError

SHARES = ("seller:s1", "commission", "tax")
FEE = 1500


def balances(books):
    return [books.balance(account) for account in SHARES]


def sold(price=10000, tax=1900, points=1250):
    books = Books()
    books.set_commission("s1", points)
    books.sale("o1", "s1", price, tax)
    return books


def refund(books, amount):
    """Refund, checking rule 1."""
    before, cash, earlier = balances(books), books.balance("cash"), list(books.journal)
    entry = books.refund("o1", amount)
    assert list(books.journal) == [*earlier, entry]
    assert books.balance("cash") == cash - amount
    assert all(p.amount > 0 and p.account in (*SHARES, "cash") for p in entry.postings)
    assert all(now <= then for now, then in zip(balances(books), before, strict=True))
    assert books.trial_balance() == 0
    return entry


def assert_in_proportion(books, shares):
    paid, left = sum(shares), books.refundable("o1")
    for share, balance in zip(shares, balances(books), strict=True):
        assert balance >= 0
        assert abs(balance * paid - share * left) <= 2 * paid


PLANS = {
    "thirds": (10000, 1900, 1250, [3967, 3967, 3966]),
    "metered": (10000, 1900, 1250, [3] * 60 + [11720]),
    "single-cents": (120, 10, 1250, [1] * 130),
    "two-large-shares": (70, 60, 1430, [1] * 130),
    "uneven": (999, 83, 290, [7, 1, 1, 250, 2, 13, 1, 700, 5, 100, 1, 1]),
    "no-tax": (101, 0, 1250, [4] * 25 + [1]),
    "no-commission": (100, 7, 0, [5] * 21 + [2]),
    "tiny": (3, 1, 2500, [1, 1, 1, 1]),
}


@pytest.mark.parametrize("plan", PLANS)
def test_refund_in_parts(plan):
    price, tax, points, amounts = PLANS[plan]
    books = sold(price, tax, points)
    shares = balances(books)
    for amount in amounts:
        refund(books, amount)
        assert_in_proportion(books, shares)
    assert balances(books) == [0, 0, 0]


@pytest.mark.parametrize("points", [0, 3000])
def test_commission_changed_after_the_sale(points):
    books = sold()
    shares = balances(books)
    books.set_commission("s1", points)
    for amount in (5000, 6900):
        refund(books, amount)
        assert_in_proportion(books, shares)
    assert balances(books) == [0, 0, 0]


def test_void_is_exact_and_can_be_refunded_again():
    books = sold()
    first = refund(books, 3967)
    after_first = balances(books)
    refund(books, 3967)
    after_second = balances(books)
    books.void_refund(first.id)
    expected = [s - a + b for s, a, b in zip([8750, 1250, 1900], after_first, after_second, strict=True)]
    assert balances(books) == expected
    assert books.refundable("o1") == 7933
    refund(books, 3967)
    refund(books, 3966)
    assert balances(books) == [0, 0, 0]


@pytest.mark.parametrize("account", SHARES)
def test_refunds_after_lopsided_voids(account):
    books = sold(50, 10, 2000)
    entries = [refund(books, 1) for _ in range(55)]
    for entry in entries:
        if any(p.account == account for p in entry.postings):
            books.void_refund(entry.id)
    while books.refundable("o1"):
        refund(books, min(2, books.refundable("o1")))
        assert min(balances(books)) >= 0
    assert balances(books) == [0, 0, 0]


def test_dispute_takes_what_is_left():
    books = sold()
    for amount in (3967, 3, 3, 3, 1001):
        refund(books, amount)
    books.set_commission("s1", 500)
    books.dispute("o1")
    assert balances(books) == [-FEE, 0, 0]
    assert books.balance("cash") == -FEE


def test_dispute_after_a_void():
    books = sold()
    first = refund(books, 1234)
    refund(books, 777)
    books.void_refund(first.id)
    books.dispute("o1")
    assert balances(books) == [-FEE, 0, 0]


def test_dispute_of_the_last_cent():
    books = sold()
    refund(books, 11899)
    books.dispute("o1")
    assert balances(books) == [-FEE, 0, 0]


def test_order_carries_on_after_a_won_dispute():
    books = sold()
    shares = balances(books)
    refund(books, 3967)
    before = balances(books)
    books.dispute("o1")
    books.win_dispute("o1")
    assert balances(books) == before
    refund(books, 3967)
    assert_in_proportion(books, shares)
    books.dispute("o1")
    assert balances(books) == [-FEE, 0, 0]
    books.win_dispute("o1")
    refund(books, 3966)
    assert balances(books) == [0, 0, 0]


@pytest.mark.parametrize("ending", ["refund", "dispute"])
def test_adjustments_are_not_refunds(ending):
    books = sold()
    books.goodwill("o1", 400)
    refund(books, 3967)
    books.penalty("o1", 150)
    assert books.refundable("o1") == 7933
    if ending == "refund":
        refund(books, 3967)
        refund(books, 3966)
        assert balances(books) == [-150, -250, 0]
    else:
        books.dispute("o1")
        assert balances(books) == [-150 - FEE, -250, 0]


def test_other_orders_and_payouts_are_unaffected():
    books = sold()
    books.sale("o2", "s1", 800, 200)
    books.refund("o2", 500)
    books.pay_out("s1")
    before = balances(books)
    for amount in (3967, 3967, 3966):
        refund(books, amount)
    assert [then - now for then, now in zip(before, balances(books), strict=True)] == [8750, 1250, 1900]


def test_refusals_change_nothing():
    books = sold()
    voided = refund(books, 100)
    books.void_refund(voided.id)
    kept = refund(books, 900)
    with pytest.raises(LedgerError):
        books.void_refund(voided.id)
    for amount in (0, -5, 11001):
        with pytest.raises(AmountError):
            books.refund("o1", amount)
    books.dispute("o1")
    with pytest.raises(OrderStateError):
        books.refund("o1", 1)
    with pytest.raises(OrderStateError):
        books.void_refund(kept.id)
    books.win_dispute("o1")
    refund(books, 11000)
    with pytest.raises(OrderStateError):
        books.dispute("o1")
    assert balances(books) == [0, 0, 0]
