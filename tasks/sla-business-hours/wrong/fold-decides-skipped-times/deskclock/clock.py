"""The SLA clock of one ticket."""

from datetime import timedelta


def running(ticket):
    """The stretches in which the ticket is not on hold; the last may have no end."""
    cursor = ticket.opened
    for start, end in sorted(ticket.holds(), key=lambda hold: hold[0]):
        if start > cursor:
            yield cursor, start
        if end is None:
            return
        cursor = max(cursor, end)
    yield cursor, None


def used(rota, ticket, now):
    """How long the clock had run by `now`."""
    stop = min(now, ticket.resolved) if ticket.resolved else now
    return sum((rota.between(start, min(end or stop, stop)) for start, end in running(ticket)), timedelta(0))


def deadline(rota, ticket, target):
    for start, end in running(ticket):
        due = rota.advance(start, target)
        if end is None or due <= end:
            return due
        target -= rota.between(start, end)
    return None


def breached(ticket, due, now):
    return due is not None and (ticket.resolved or now) > due
