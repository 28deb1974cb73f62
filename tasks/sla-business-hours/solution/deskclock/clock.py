"""The SLA clock of one ticket."""

from datetime import timedelta


def _outside(cursor, holds):
    """The stretches from `cursor` on that none of `holds` covers; the last may have no end."""
    for start, end in sorted(holds, key=lambda hold: hold[0]):
        if start > cursor:
            yield cursor, start
        if end is None:
            return
        cursor = max(cursor, end)
    yield cursor, None


def running(rota, ticket, allowances):
    unlimited = ticket.holds({event.reason for event in ticket.events} - allowances.keys())
    holds = list(unlimited)
    for reason, allowance in allowances.items():
        own = ticket.holds({reason})
        charged = _outside(ticket.opened, [*unlimited, *_outside(ticket.opened, own)])
        spent = _reach(rota, charged, allowance)
        holds += [(start, min(end or spent, spent)) for start, end in own if start < spent] if spent else own
    return list(_outside(ticket.opened, holds))


def used(rota, ticket, allowances, now):
    """How long the clock had run by `now`."""
    stop = min(now, ticket.resolved) if ticket.resolved else now
    stretches = running(rota, ticket, allowances)
    return sum((rota.between(start, min(end or stop, stop)) for start, end in stretches), timedelta(0))


def deadline(rota, ticket, allowances, targets):
    stretches, periods = running(rota, ticket, allowances), ticket.priorities()
    for (since, priority), (until, _) in zip(periods, [*periods[1:], (None, None)]):
        due = _reach(rota, stretches, targets[priority])
        if due and (until is None or max(due, since) < until):
            return max(due, since)
    return None


def _reach(rota, stretches, target):
    for start, end in stretches:
        due = rota.advance(start, target)
        if end is None or due <= end:
            return due
        target -= rota.between(start, end)
    return None


def breached(ticket, due, now):
    return due is not None and (ticket.resolved or now) > due
