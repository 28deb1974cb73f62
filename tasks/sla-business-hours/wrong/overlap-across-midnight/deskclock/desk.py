from datetime import timedelta

from . import clock, exchange, views
from .errors import DeskError, require_aware
from .rota import Rota
from .tickets import Event, Ticket
from .zones import UTC


class Desk:
    """`targets` maps each priority to the business time allowed for it."""

    def __init__(self, zone, shifts, targets, holidays=(), allowances=None):
        if any(target <= timedelta(0) for target in targets.values()):
            raise DeskError("targets must be positive")
        self.zone = zone
        self._rota = Rota(zone, shifts, holidays)
        self._targets = dict(targets)
        self._allowances = dict(allowances or {})
        self._tickets = {}
        self._deadlines = {}  # the wallboard polls every second

    def _moment(self, at):
        # Datetimes that share a zone compare and subtract by wall clock, so everything inside is UTC.
        return require_aware(at).astimezone(UTC)

    def _ticket(self, ticket_id):
        if ticket_id not in self._tickets:
            raise DeskError(f"no such ticket: {ticket_id}")
        return self._tickets[ticket_id]

    def _since_opening(self, ticket_id, at):
        at = self._moment(at)
        if at < self._ticket(ticket_id).opened:
            raise DeskError("that is before the ticket was opened")
        return at

    def _record(self, ticket_id, at, kind, reason):
        self._ticket(ticket_id).events.append(Event(self._since_opening(ticket_id, at), kind, reason))
        self._deadlines.pop(ticket_id, None)

    def open(self, ticket_id, priority, at):
        if ticket_id in self._tickets:
            raise DeskError(f"duplicate ticket: {ticket_id}")
        if priority not in self._targets:
            raise DeskError(f"no such priority: {priority}")
        self._tickets[ticket_id] = Ticket(ticket_id, priority, self._moment(at))

    def hold(self, ticket_id, reason, at):
        self._record(ticket_id, at, "hold", reason)

    def release(self, ticket_id, reason, at):
        self._record(ticket_id, at, "release", reason)

    def reprioritise(self, ticket_id, priority, at):
        if priority not in self._targets:
            raise DeskError(f"no such priority: {priority}")
        self._record(ticket_id, at, "priority", priority)

    def resolve(self, ticket_id, at):
        self._ticket(ticket_id).resolved = self._since_opening(ticket_id, at)

    def add_holiday(self, day):
        self._rota.add_holiday(day)
        self._deadlines.clear()

    def deadline(self, ticket_id):
        due = self._due(ticket_id)
        return due and due.astimezone(self.zone)

    def _due(self, ticket_id):
        ticket = self._ticket(ticket_id)
        if ticket_id not in self._deadlines:
            self._deadlines[ticket_id] = clock.deadline(self._rota, ticket, self._allowances, self._targets)
        return self._deadlines[ticket_id]

    def used(self, ticket_id, now):
        return clock.used(self._rota, self._ticket(ticket_id), self._allowances, self._moment(now))

    def breached(self, ticket_id, now):
        return clock.breached(self._ticket(ticket_id), self._due(ticket_id), self._moment(now))

    def queue(self):
        return views.queue(self._tickets.values(), self._due)

    def staffed(self, day):
        return views.staffed(self._rota, day)

    def summary(self, now):
        return views.summary(self._rota, self._tickets.values(), self._allowances, self._targets, self._moment(now))

    def export(self):
        return exchange.dumps(self._tickets.values())

    def load(self, text):
        """Add the exported tickets, replacing any with the same id."""
        for ticket in exchange.loads(text, self.zone):
            self._tickets[ticket.id] = ticket
            self._deadlines.pop(ticket.id, None)
