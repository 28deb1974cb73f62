import pytest

from marketbooks import AmountError, Books


@pytest.fixture
def books():
    books = Books()
    books.sale("o1", "s1", 10000, tax=1900)
    return books


def balances(books):
    return [books.balance(account) for account in ("cash", "seller:s1", "commission", "tax")]


def test_sale(books):
    assert balances(books) == [11900, 8750, 1250, 1900]
    assert books.trial_balance() == 0


def test_half_refund_and_void(books):
    entry = books.refund("o1", 5950)
    assert balances(books) == [5950, 4375, 625, 950]
    books.void_refund(entry.id)
    assert books.refundable("o1") == 11900


def test_refund_is_limited(books):
    with pytest.raises(AmountError):
        books.refund("o1", 11901)


def test_dispute(books):
    books.dispute("o1")
    assert balances(books) == [-1500, -1500, 0, 0]


def test_statement(books):
    books.pay_out("s1")
    assert books.statement("seller:s1") == ["1 sale o1 87.50 87.50", "2 payout seller:s1 -87.50 0.00"]
