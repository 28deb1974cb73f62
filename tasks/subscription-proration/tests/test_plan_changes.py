import json
import random
from calendar import monthrange
from datetime import date, timedelta
from fractions import Fraction

import pytest
from renewly import Billing, BillingError, Coupon

PLANS = {"basic": (1, 3000), "twin": (1, 3000), "pro": (1, 6001), "annual": (12, 29999), "annual-pro": (12, 60000)}
RISE = date(2024, 6, 1)


def april(day):
    return date(2025, 4, day)


def make():
    billing = Billing()
    for code, (months, cents) in PLANS.items():
        billing.add_plan(code, "month" if months == 1 else "year", cents)
    return billing


def amounts(invoice):
    return [line.amount for line in invoice.lines]


def test_two_upgrades_on_one_day_and_then_cancelling():
    billing = make()
    sub = billing.subscribe("c", "basic", april(1))
    assert amounts(billing.change_plan(sub, "pro", april(16))) == [-1500, 3001]
    assert amounts(billing.change_plan(sub, "pro", april(16), seats=2)) == [-3001, 6001]
    assert amounts(billing.cancel(sub, april(26))) == [-2000]
    assert len({invoice.key for invoice in billing.invoices(sub)}) == 4


def test_going_yearly_on_a_renewal_day_uses_a_coupon_period():
    billing = make()
    sub = billing.subscribe("c", "basic", april(1), coupon=Coupon(50, 2))
    assert amounts(billing.change_plan(sub, "annual", april(1))) == [-1500, 14999]
    assert billing.upcoming(sub).amount == 29999


def test_a_change_can_leave_credit():
    billing = make()
    sub = billing.subscribe("c", "pro", april(1), seats=10)
    assert billing.change_plan(sub, "annual", april(1), seats=1).due == 0
    assert billing.credit("c") == 30011
    assert billing.run(date(2026, 4, 1))[0].credit_used == 29999


def test_seats_default_to_those_in_force_after_a_late_run():
    billing = make()
    sub = billing.subscribe("c", "basic", april(1), seats=5)
    assert billing.change_plan(sub, "basic", april(2), seats=2) is None
    assert amounts(billing.change_plan(sub, "pro", date(2025, 5, 1))) == [-6000, 12002]


@pytest.mark.parametrize(("plan", "seats"), [("nope", 1), ("pro", 0)])
def test_refusal_changes_nothing(plan, seats):
    billing = make()
    sub = billing.subscribe("c", "pro", april(1))
    billing.change_plan(sub, "basic", april(2))
    with pytest.raises(BillingError):
        billing.change_plan(sub, plan, date(2025, 8, 1), seats=seats)
    assert len(billing.invoices(sub)) == 1
    assert billing.upcoming(sub).plan == "basic"
    billing.cancel(sub, april(3))
    with pytest.raises(BillingError):
        billing.change_plan(sub, "pro", april(4))


@pytest.mark.parametrize(("plan", "trial"), [("basic", 0), ("pro", 0), ("annual", 0), ("basic", 20)])
def test_nothing_can_be_dated_before_an_accepted_change(plan, trial):
    billing = make()
    sub = billing.subscribe("c", "pro", april(1), trial_days=trial)
    billing.change_plan(sub, plan, april(10))
    billing = Billing.restore(billing.snapshot())
    with pytest.raises(BillingError):
        billing.cancel(sub, april(9))
    with pytest.raises(BillingError):
        billing.change_plan(sub, "twin", april(9))


def test_snapshot_from_the_previous_release():
    line = {"kind": "charge", "plan": "basic", "seats": 1, "start": "2025-04-01", "end": "2025-05-01", "amount": 1500}
    sub = {"id": "sub-1", "customer": "c", "plan": "basic", "interval": "month", "unit_price": 3000, "seats": 1}
    sub |= {"started": "2025-04-01", "anchor": "2025-04-01", "billed": 1, "cancelled": None}
    invoice = {"key": "sub-1/2025-04-01", "subscription": "sub-1", "dated": "2025-04-01", "credit_used": 0}
    state = {
        "plans": [["basic", "month", [["0001-01-01", 4000]]]],
        "subscriptions": [sub | {"coupon": {"percent": 50, "periods": 1}}],
        "invoices": [invoice | {"lines": [line]}],
        "credit": {"c": 0},
    }
    billing = Billing.restore(json.dumps(state))
    assert amounts(billing.change_plan("sub-1", "basic", april(21), seats=3)) == [-500, 1500]
    assert [invoice.total for invoice in billing.run(date(2025, 5, 1))] == [9000]


def rounded(cents, part, whole):
    return int(Fraction(cents * part, whole) + Fraction(1, 2))


def price(plan, on):
    return PLANS[plan][1] + (700 if on >= RISE else 0)


class Model:
    def __init__(self, plan, on, trial, coupon):
        self.terms, self.waiting, self.coupon = (plan, 2, price(plan, on)), None, coupon
        self.anchor = self.end = on + timedelta(days=trial)
        self.months = self.periods = 0
        self.invoices = []

    def charge(self, on):
        plan, seats, unit = self.terms
        cents = rounded(unit * seats, (self.end - on).days, (self.end - self.start).days)
        if self.periods <= self.coupon.periods:
            cents -= rounded(cents, self.coupon.percent, 100)
        return "charge", plan, seats, on, self.end, cents

    def unused(self, on):
        _, plan, seats, start, end, cents = self.invoices[-1][-1]
        return "unused", plan, seats, on, end, -rounded(cents, (end - on).days, (end - start).days)

    def begin(self, on, terms):
        if PLANS[terms[0]][0] != PLANS[self.terms[0]][0]:
            self.anchor, self.months = on, 0
        self.terms, self.waiting, self.start = terms, None, on
        self.months += PLANS[terms[0]][0]
        self.periods += 1
        years, month = divmod(self.anchor.month - 1 + self.months, 12)
        year = self.anchor.year + years
        self.end = date(year, month + 1, min(self.anchor.day, monthrange(year, month + 1)[1]))

    def run(self, on):
        while self.end <= on:
            self.begin(self.end, self.waiting or self.terms)
            self.invoices.append([self.charge(self.start)])

    def change(self, plan, on, seats):
        self.run(on)
        old = self.terms
        new = plan, seats or old[1], old[2] if plan == old[0] else price(plan, on)
        longer = PLANS[plan][0] - PLANS[old[0]][0]
        self.waiting = None
        if not self.periods or new == old:
            self.terms = new
            return False
        if longer < 0 or (longer == 0 and new[1] * new[2] < old[1] * old[2]):
            self.waiting = new
            return False
        if longer:
            self.begin(on, new)
        self.terms = new
        self.invoices.append([self.unused(on), self.charge(on)])
        return True


def plain(line):
    return line.kind, line.plan, line.seats, line.start, line.end, line.amount


@pytest.mark.parametrize("seed", range(30))
def test_histories(seed):
    rng = random.Random(seed)
    billing = make()
    for code in PLANS:
        billing.set_price(code, price(code, RISE), RISE)
    on = rng.choice([date(2024, 1, 31), date(2024, 2, 29), date(2024, 5, 15)])
    plan, trial, coupon = rng.choice(list(PLANS)), rng.choice([0, 0, 14]), Coupon(15, rng.choice([1, 2, 4, 7]))
    sub = billing.subscribe("c", plan, on, seats=2, trial_days=trial, coupon=coupon)
    model = Model(plan, on, trial, coupon)
    for _ in range(14):
        on = rng.choice([on, on + timedelta(days=3), on + timedelta(days=11), on + timedelta(days=70), model.end])
        if rng.random() < 0.25:
            billing.run(on)
            model.run(on)
        else:
            plan, seats = rng.choice([*PLANS, "basic", "pro"]), rng.choice([None, None, 1, 3])
            invoice = billing.change_plan(sub, plan, on, seats=seats)
            assert invoice == (billing.invoices(sub)[-1] if model.change(plan, on, seats) else None)
        if rng.random() < 0.3:
            billing = Billing.restore(billing.snapshot())
        ahead = Model.__new__(Model)
        vars(ahead).update(vars(model), invoices=[])
        ahead.run(ahead.end)
        assert plain(billing.upcoming(sub)) == ahead.invoices[0][0]
        plan, seats, unit = model.terms
        assert billing.mrr() == (rounded(seats * unit, 1, PLANS[plan][0]) if model.periods else 0)
    billing.cancel(sub, on)
    model.invoices.append([model.unused(on)])
    assert billing.run(on + timedelta(days=800)) == []
    assert [[plain(line) for line in invoice.lines] for invoice in billing.invoices(sub)] == model.invoices
    assert [invoice.dated for invoice in billing.invoices(sub)] == [lines[0][3] for lines in model.invoices]
