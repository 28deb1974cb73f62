"""The schema, one step for each version."""

import sqlite3

from . import cascade, priorities
from .db import quote
from .errors import MigrationError


def _run(conn, script):
    """Like executescript, but without committing the open transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            conn.execute(statement)
            statement = ""


def v1(conn):
    _run(conn, """
        CREATE TABLE users (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            email TEXT NOT NULL UNIQUE
        );
        CREATE TABLE tickets (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            subject TEXT NOT NULL CHECK (subject <> ''),
            requester_id INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
            priority TEXT,
            status TEXT NOT NULL DEFAULT 'open',
            message_id TEXT COLLATE NOCASE UNIQUE
        );
        CREATE TABLE comments (
            id INTEGER PRIMARY KEY,
            ticket_id INTEGER NOT NULL REFERENCES tickets (id) ON DELETE CASCADE,
            body TEXT NOT NULL
        );
        CREATE INDEX tickets_requester ON tickets (requester_id);
        CREATE INDEX comments_ticket ON comments (ticket_id);
    """)


def v2(conn):
    _run(conn, """
        ALTER TABLE tickets ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
        CREATE TABLE history (
            id INTEGER PRIMARY KEY,
            ticket_id INTEGER NOT NULL REFERENCES tickets (id) ON DELETE CASCADE,
            event TEXT NOT NULL
        );
        CREATE TRIGGER ticket_opened AFTER INSERT ON tickets BEGIN
            INSERT INTO history (ticket_id, event) VALUES (NEW.id, 'opened');
        END;
        CREATE TRIGGER ticket_edited AFTER UPDATE OF priority, status ON tickets BEGIN
            INSERT INTO history (ticket_id, event) VALUES (NEW.id, 'edited');
            UPDATE tickets SET revision = revision + 1 WHERE id = NEW.id;
        END;
        CREATE TRIGGER comment_added AFTER INSERT ON comments BEGIN
            UPDATE tickets SET revision = revision + 1 WHERE id = NEW.ticket_id;
        END;
    """)


def v3(conn):
    _run(conn, """
        ALTER TABLE tickets ADD COLUMN merged_into INTEGER REFERENCES tickets (id) ON DELETE SET NULL;
        CREATE INDEX tickets_open ON tickets (priority) WHERE status = 'open';
        CREATE VIEW open_queue AS
            SELECT t.id, t.subject, t.priority, u.email AS requester
            FROM tickets t JOIN users u ON u.id = t.requester_id
            WHERE t.status = 'open';
    """)


def v4(conn):
    # Start from the stored definition, which includes the site's own fields.
    table = conn.execute("SELECT sql FROM sqlite_master WHERE type = 'table' AND name = 'tickets'").fetchone()[0]
    body = table[table.index("(") :]
    body = body.replace(
        "requester_id INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE",
        "requester_id INTEGER REFERENCES users (id) ON DELETE SET NULL",
        1,
    ).replace(
        "priority TEXT,",
        "priority TEXT NOT NULL DEFAULT 'normal' CHECK (priority IN ('low', 'normal', 'high', 'urgent')),",
        1,
    )
    attached = conn.execute(
        """SELECT sql FROM sqlite_master
           WHERE type IN ('index', 'trigger') AND lower(tbl_name) IN ('tickets', 'open_queue') AND sql IS NOT NULL
           ORDER BY rowid"""
    ).fetchall()
    issued = conn.execute("SELECT seq FROM sqlite_sequence WHERE name = 'tickets'").fetchone()
    user_ids = {row[0] for row in conn.execute("SELECT id FROM users")}
    rows = [dict(row) for row in conn.execute("SELECT * FROM tickets")]

    conn.execute("DROP VIEW open_queue")
    conn.execute("DROP TABLE tickets")
    conn.execute(f"CREATE TABLE tickets {body}")
    triggers = conn.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger' ORDER BY rowid").fetchall()
    for name, _ in triggers:
        conn.execute(f"DROP TRIGGER {quote(name)}")
    keys = cascade.references(conn)
    for row in rows:
        old = dict(row)
        try:
            row["priority"] = priorities.parse(row["priority"])
        except ValueError as error:
            raise MigrationError(f"ticket {row['id']}: {error}") from error
        if row["requester_id"] not in user_ids:
            row["requester_id"] = None
        conn.execute(
            f"INSERT INTO tickets ({', '.join(map(quote, row))}) VALUES ({', '.join('?' * len(row))})",
            list(row.values()),
        )
        cascade.follow(conn, keys, "tickets", old, row)
    if issued:
        conn.execute("DELETE FROM sqlite_sequence WHERE name = 'tickets'")
        conn.execute("INSERT INTO sqlite_sequence VALUES ('tickets', ?)", (issued[0],))
    conn.execute("""
        CREATE VIEW open_queue AS
            SELECT t.id, t.subject, t.priority, u.email AS requester
            FROM tickets t LEFT JOIN users u ON u.id = t.requester_id
            WHERE t.status = 'open'
    """)
    for _, sql in triggers:
        conn.execute(sql)
    for (sql,) in attached:
        conn.execute(sql)


STEPS = [v1, v2, v3, v4]
