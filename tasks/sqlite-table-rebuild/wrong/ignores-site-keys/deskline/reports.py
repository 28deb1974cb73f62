from . import priorities


def queue(conn):
    """Open tickets, most urgent first, then oldest first."""
    rows = [dict(row) for row in conn.execute("SELECT * FROM open_queue")]
    return sorted(rows, key=lambda row: (-priorities.rank(row["priority"]), row["id"]))


def quiet_customers(conn):
    """Addresses of the users who have no open ticket; they get the satisfaction survey."""
    rows = conn.execute(
        """SELECT email FROM users
           WHERE id NOT IN (SELECT requester_id FROM tickets WHERE status = 'open' AND requester_id IS NOT NULL)
           ORDER BY email"""
    )
    return [row["email"] for row in rows]


def history(conn, ticket_id):
    rows = conn.execute("SELECT event FROM history WHERE ticket_id = ? ORDER BY id", (ticket_id,))
    return [row["event"] for row in rows]
