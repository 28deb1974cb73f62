"""The schema, one step for each version."""


def v1(conn):
    conn.executescript("""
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
    conn.executescript("""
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
    conn.executescript("""
        ALTER TABLE tickets ADD COLUMN merged_into INTEGER REFERENCES tickets (id) ON DELETE SET NULL;
        CREATE INDEX tickets_open ON tickets (priority) WHERE status = 'open';
        CREATE VIEW open_queue AS
            SELECT t.id, t.subject, t.priority, u.email AS requester
            FROM tickets t JOIN users u ON u.id = t.requester_id
            WHERE t.status = 'open';
    """)


STEPS = [v1, v2, v3]
