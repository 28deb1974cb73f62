import random
from decimal import Decimal

import pytest
from billing import Billing
from billing.errors import BillingError, Declined, OverRefund, ProviderDown, UnknownPayment
from paylane import v1
from paylane.sandbox import Sandbox

DAY = 86_400_000
TEN = Decimal(10)


class Account(Sandbox):
    def __init__(self):
        super().__init__(v1_enabled=False)
        self.faults = []
        self.pauses = []
        self.declining["empty"] = "no_funds"

    def send(self, op, params):
        if self.faults and op.endswith(("charge", "refund")):
            fault = self.faults.pop(0)
            if fault != "lost":
                return {"error": fault}
            super().send(op, params)
            raise TimeoutError("no reply")
        return super().send(op, params)

    @property
    def worker(self):
        return Billing(self, self.pauses.append)

    def pay(self, order="o", card="good", amount=TEN, currency="EUR"):
        return self.worker.pay(order, amount, currency, card)

    def decline(self, order="o"):
        with pytest.raises(Declined) as caught:
            self.pay(order, "empty")
        assert caught.value.reason == "no_funds"

    def paid(self):
        return [p["id"] for p in self.payments if p["status"] == "succeeded"]


@pytest.fixture
def account():
    return Account()


@pytest.mark.parametrize(
    ("currency", "amount", "wire"),
    [("EUR", "10.01", 1001), ("JPY", "10", 10), ("KWD", "10.005", 10005), ("ISK", "10", 1000)],
)
def test_units(account, currency, amount, wire):
    account.now += 999
    paid = account.pay(amount=Decimal("10.005"), currency=currency)
    assert account.payments[0]["amount"] == wire
    assert (paid.amount, paid.currency, paid.order_id) == (Decimal(amount), currency, "o")
    assert (paid.fee, paid.created) == (Decimal("0.35"), 1_700_000_000)
    credit = account.worker.refund(paid.payment_id, "t", Decimal("2.5"))
    assert credit.amount == (3 if currency in ("JPY", "ISK") else Decimal("2.5"))
    assert account.worker.refundable(paid.payment_id) == paid.amount - credit.amount


@pytest.mark.parametrize("gap", [0, 59_999, 60_000, DAY, 90 * DAY])
def test_repeats(account, gap):
    paid = account.pay()
    for n in range(11):
        account.pay(f"other-{n}")
    account.now += gap
    assert account.pay() == paid
    assert account.pay(card="empty", amount=Decimal(3), currency="JPY") == paid
    assert len(account.payments) == 12
    assert account.pauses == []


@pytest.mark.parametrize("age", [0, 30_000, 60_000, DAY - 1, DAY])
def test_topped_up_card(account, age):
    for _ in range(12):
        account.decline()
    assert len(account.payments) == 12
    account.now += age
    account.declining.clear()
    paid = account.pay(card="empty")
    account.now += 30_000
    assert account.pay() == paid
    assert account.paid() == [paid.payment_id]


def test_writes_made_through_v1(account):
    account.v1_enabled = True
    old = v1.Client(account)
    charge = old.charge("10.00", "EUR", "good", "o")
    refund = old.refund(charge["id"], "t", "4.00")
    account.v1_enabled = False
    account.now += 3_600_000
    assert account.pay().payment_id == charge["id"]
    assert account.worker.refund(charge["id"], "t").refund_id == refund["id"]
    assert account.worker.refundable(charge["id"]) == 6


def test_retries(account):
    account.faults = ["lost", "rate_limited"]
    paid = account.pay()
    account.faults = ["unavailable", "lost"]
    assert account.worker.refund(paid.payment_id, "t", Decimal(1)).amount == 1
    assert account.worker.refundable(paid.payment_id) == 9
    account.faults = ["lost"] * 4
    with pytest.raises(ProviderDown):
        account.pay("p")
    assert account.faults == ["lost"]
    account.faults.clear()
    again = account.pay("p", "other")
    assert account.paid() == [paid.payment_id, again.payment_id]


def test_refusals_are_not_retried(account):
    with pytest.raises(BillingError):
        account.pay(amount=Decimal(0))
    assert account.pauses == []


def test_refunds(account):
    first, second = (account.pay("é" * 199 + end).payment_id for end in "ab")
    ticket = "t" * 200
    part = account.worker.refund(first, ticket, Decimal(4))
    with pytest.raises(OverRefund):
        account.worker.refund(first, "rest", Decimal(7))
    rest = account.worker.refund(first, "rest")
    assert (rest.amount, account.worker.refund(second, ticket).amount) == (6, 10)
    for gap in (0, 2 * DAY):
        account.now += gap
        assert account.worker.refund(first, ticket, Decimal(99)) == part
        assert account.worker.refund(first, "rest") == rest
    with pytest.raises(OverRefund):
        account.worker.refund(first, "more")


@pytest.mark.parametrize("payment_id", ["pay_1", "missing"])
def test_unknown_payments(account, payment_id):
    account.decline()
    with pytest.raises(UnknownPayment):
        account.worker.refundable(payment_id)
    with pytest.raises(UnknownPayment):
        account.worker.refund(payment_id, "t")


def test_renewal_repeated_after_first_card_recovers(account):
    paid = account.worker.renew("s", "05", TEN, "EUR", ["empty", "good"])
    account.declining.clear()
    assert account.worker.renew("s", "05", TEN, "EUR", ["empty", "good"]) == paid
    assert account.paid() == [paid.payment_id]


def test_statement(account):
    base, made = account.now, []
    for offset in (999, 1000, 2999, 3000, 9000):
        account.now = base + offset
        account.decline(f"d{offset}")
        made += [account.pay(f"o{offset}-{n}") for n in range(6)]
    account.now += DAY
    assert account.worker.statement(base // 1000 + 1, base // 1000 + 3) == made[6:18]


@pytest.mark.parametrize("seed", range(12))
def test_random_histories(account, seed):
    rng, paid = random.Random(seed), {}
    for step in range(40):
        account.now += rng.choice([0, 0, 20_000, 45_000, DAY - 30_000, DAY])
        order = f"o{step // 10}-{rng.randrange(2)}"
        card = rng.choice(["empty", "empty", "good", "other"])
        before = len(account.payments)
        if order in paid:
            assert account.pay(order, card) == paid[order]
            assert len(account.payments) == before
        elif card == "empty":
            account.decline(order)
            assert len(account.payments) == before + 1
        else:
            paid[order] = account.pay(order, card)
    assert account.paid() == [r.payment_id for r in paid.values()]


class PoorLine(Account):
    """Loses the reply to each request for which lose(number of the request, whether it asked the bank) is true."""

    def __init__(self):
        super().__init__()
        self.lose, self.sent = None, 0

    def send(self, op, params):
        before = len(self.payments)
        reply = super().send(op, params)
        if self.lose:
            self.sent += 1
            assert self.sent < 500, "the call does not end"
            if self.lose(self.sent, len(self.payments) > before):
                raise TimeoutError("no reply")
        return reply


LOSSES = {
    "from-the-bank": lambda number, asked: asked,
    "odd": lambda number, asked: number % 2 == 1,
    "even": lambda number, asked: number % 2 == 0,
    "two-in-three": lambda number, asked: number % 3 != 0,
}


@pytest.mark.parametrize("losses", LOSSES)
@pytest.mark.parametrize("earlier", [0, 1, 7])
@pytest.mark.parametrize("topped_up", [False, True])
def test_lost_replies_ask_the_bank_exactly_once(losses, earlier, topped_up):
    account = PoorLine()
    for _ in range(earlier):
        account.decline()
    account.lose = LOSSES[losses]
    if topped_up:
        account.declining.clear()
        assert [account.pay(card="empty").payment_id] == account.paid()
    else:
        account.decline()
    assert len(account.payments) == earlier + 1


def test_renewal_asks_once_for_each_card():
    account = PoorLine()
    account.declining["old"] = "expired"
    account.lose = LOSSES["from-the-bank"]
    paid = account.worker.renew("s", "05", TEN, "EUR", ["empty", "old", "good"])
    assert [p["decline_reason"] for p in account.payments] == ["no_funds", "expired", None]
    assert account.paid() == [paid.payment_id]
