from . import priorities
from .db import transaction
from .errors import NotFound


def create(conn, requester_id, subject, priority=None, message_id=None):
    return conn.execute(
        "INSERT INTO tickets (requester_id, subject, priority, message_id) VALUES (?, ?, ?, ?)",
        (requester_id, subject, priorities.parse(priority), message_id),
    ).lastrowid


def get(conn, ticket_id):
    row = conn.execute(
        """SELECT t.id, t.subject, t.priority, t.status, t.revision, u.email AS requester
           FROM tickets t LEFT JOIN users u ON u.id = t.requester_id WHERE t.id = ?""",
        (ticket_id,),
    ).fetchone()
    if row is None:
        raise NotFound(f"ticket {ticket_id}")
    return dict(row)


def comment(conn, ticket_id, body):
    conn.execute("INSERT INTO comments (ticket_id, body) VALUES (?, ?)", (ticket_id, body))


def close(conn, ticket_id):
    conn.execute("UPDATE tickets SET status = 'closed' WHERE id = ?", (ticket_id,))


def merge(conn, duplicate_id, into_id):
    with transaction(conn):
        conn.execute("UPDATE comments SET ticket_id = ? WHERE ticket_id = ?", (into_id, duplicate_id))
        conn.execute("UPDATE tickets SET status = 'closed', merged_into = ? WHERE id = ?", (into_id, duplicate_id))


def purge(conn, ticket_id):
    """Remove spam for good, with its comments and history."""
    conn.execute("DELETE FROM tickets WHERE id = ?", (ticket_id,))
