"""Import tickets from another desk's export."""

from . import priorities, users
from .db import transaction


def load(conn, records):
    """Import all records or none, and return the new ids. Priorities may be in any form that we can read."""
    ids = []
    with transaction(conn):
        for record in records:
            cursor = conn.execute(
                "INSERT INTO tickets (requester_id, subject, priority) VALUES (?, ?, ?)",
                (users.ensure(conn, record["email"]), record["subject"], priorities.parse(record.get("priority"))),
            )
            ids.append(cursor.lastrowid)
    return ids
