"""The export format: a JSON list of tickets with ISO 8601 timestamps."""

import json
from datetime import datetime

from .tickets import Event, Ticket


def dumps(tickets):
    return json.dumps(
        [
            {
                "id": ticket.id,
                "priority": ticket.priority,
                "opened": ticket.opened.isoformat(),
                "resolved": ticket.resolved and ticket.resolved.isoformat(),
                "events": [[event.at.isoformat(), event.kind, event.reason] for event in ticket.events],
            }
            for ticket in tickets
        ]
    )


def loads(text, zone):
    def moment(stamp):
        # Release 1 wrote the desk's wall-clock time with no offset.
        return datetime.fromisoformat(stamp).replace(tzinfo=zone)

    return [
        Ticket(
            row["id"],
            row["priority"],
            moment(row["opened"]),
            row["resolved"] and moment(row["resolved"]),
            [Event(moment(at), kind, reason) for at, kind, reason in row["events"]],
        )
        for row in json.loads(text)
    ]
