from .coupons import discounted
from .invoices import Line


def next_line(sub):
    start, end = sub.next_period()
    return Line("charge", sub.plan, sub.seats, start, end, discounted(sub.rate, sub.coupon, sub.billed))


def catch_up(ledger, sub, today):
    """Invoice the periods that start on or before `today`."""
    issued = []
    while not sub.cancelled and sub.next_period()[0] <= today:
        line = next_line(sub)
        issued.append(ledger.issue(f"{sub.id}/{line.start}", sub, line.start, [line]))
        sub.billed += 1
    return issued
