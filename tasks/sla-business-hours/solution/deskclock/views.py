"""What the wallboard and the monthly report show."""

from datetime import datetime, time, timedelta

from . import clock


def queue(tickets, deadline_of):
    due = {ticket.id: deadline_of(ticket.id) for ticket in tickets if ticket.resolved is None}
    running = sorted((at, ticket_id) for ticket_id, at in due.items() if at is not None)
    waiting = sorted(ticket_id for ticket_id, at in due.items() if at is None)
    return [ticket_id for _, ticket_id in running] + waiting


def staffed(rota, day):
    midnight = datetime.combine(day, time(0), rota.zone)
    return rota.between(midnight, midnight + timedelta(days=1))


def summary(rota, tickets, allowances, targets, now):
    rows = {priority: {"tickets": 0, "breached": 0, "used": timedelta(0)} for priority in targets}
    for ticket in tickets:
        spent = clock.used(rota, ticket, allowances, now)
        stop = min(now, ticket.resolved or now)
        in_force = [priority for since, priority in ticket.priorities() if since <= stop]
        row = rows[in_force[-1] if in_force else ticket.priority]
        row["tickets"] += 1
        row["used"] += spent
        row["breached"] += clock.breached(ticket, clock.deadline(rota, ticket, allowances, targets), now)
    return rows
