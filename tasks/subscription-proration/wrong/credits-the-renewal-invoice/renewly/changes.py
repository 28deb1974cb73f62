"""Plan changes; see docs/plan-changes.md."""

from .cancellation import unused_line
from .coupons import discounted
from .errors import BillingError
from .invoices import Line
from .money import share
from .renewals import catch_up


def change_plan(ledger, sub, plan, on, seats):
    sub.check_operation(on)
    if seats is not None and seats < 1:
        raise BillingError("at least one seat is needed")
    catch_up(ledger, sub, on)
    seats = seats or sub.seats
    unit_price = sub.unit_price if plan.code == sub.plan else plan.price_on(on)
    terms = {"plan": plan.code, "interval": plan.interval, "unit_price": unit_price, "seats": seats}
    sub.changed, sub.scheduled = on, None
    if not sub.billed:
        sub.adopt(terms, sub.anchor)
        return None
    if (plan.code, seats) == (sub.plan, sub.seats):
        return None
    new_interval = plan.interval != sub.interval
    waits = plan.interval == "month" if new_interval else unit_price * seats < sub.rate
    if waits:
        sub.scheduled = terms
        return None

    unused = unused_line(ledger, sub, on)
    sub.adopt(terms, on)
    if new_interval:
        sub.billed += 1
    start, end = sub.current_period()
    cents = discounted(share(sub.rate, (end - on).days, (end - start).days), sub.coupon, sub.billed - 1)
    key = f"{sub.id}/change-{len(ledger.of(sub.id))}"
    return ledger.issue(key, sub, on, [unused, Line("charge", sub.plan, seats, on, end, cents)])
