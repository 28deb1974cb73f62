from deskline import db, migrate, reports, tickets, users


def test_ticket_life():
    conn = db.connect(":memory:")
    migrate.upgrade(conn)
    ticket = tickets.create(conn, users.ensure(conn, "a@example.com"), "No sound", "P2")
    assert [row["priority"] for row in reports.queue(conn)] == ["high"]
    tickets.close(conn, ticket)
    assert reports.history(conn, ticket) == ["opened", "edited"]
