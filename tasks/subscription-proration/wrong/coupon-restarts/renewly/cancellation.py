from .invoices import Line
from .money import share
from .renewals import catch_up


def unused_line(ledger, sub, on):
    charge = [line for invoice in ledger.of(sub.id) for line in invoice.lines if line.kind == "charge"][-1]
    start, end, paid = charge.start, charge.end, charge.amount
    return Line("unused", sub.plan, sub.seats, on, end, -share(paid, (end - on).days, (end - start).days))


def cancel(ledger, sub, on):
    sub.check_operation(on)
    catch_up(ledger, sub, on)
    sub.cancelled = on
    if not sub.billed:
        return None
    return ledger.issue(f"{sub.id}/cancel", sub, on, [unused_line(ledger, sub, on)])
