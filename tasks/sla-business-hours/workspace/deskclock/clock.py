"""The SLA clock of one ticket."""

from datetime import timedelta


def used(rota, ticket, now):
    """How long the clock had run by `now`."""
    stop = min(now, ticket.resolved) if ticket.resolved else now
    total = rota.between(ticket.opened, stop)
    for start, end in ticket.holds():
        total -= rota.between(start, min(end or stop, stop))
    return max(total, timedelta(0))


def deadline(rota, ticket, target):
    for start, end in ticket.holds():
        if end is None:
            return None
        target += rota.between(start, end)
    return rota.advance(ticket.opened, target)


def breached(ticket, due, now):
    return due is not None and (ticket.resolved or now) > due
