import sqlite3

import pytest
from deskline import db, fields, importer, migrate, reports, tickets, users
from deskline.errors import MigrationError


def rows(conn, sql):
    return [tuple(row) for row in conn.execute(sql)]


def snapshot(conn):
    objects = sorted(rows(conn, "SELECT type, name, sql FROM sqlite_master"))
    data = {name: rows(conn, f'SELECT * FROM "{name}"') for kind, name, _ in objects if kind == "table"}
    return objects, data, migrate.version(conn)


def settings(conn):
    names = ["foreign_keys", "legacy_alter_table", "writable_schema", "ignore_check_constraints"]
    return [rows(conn, f"PRAGMA {name}") for name in names], conn.isolation_level, conn.in_transaction


def old(version=3):
    conn = db.connect(":memory:")
    migrate.upgrade(conn, version)
    conn.executescript("""
        PRAGMA foreign_keys = OFF;
        INSERT INTO users VALUES (1, 'a@example.com'), (2, 'b@example.com'), (3, 'c@example.com');
        INSERT INTO tickets (id, subject, requester_id, priority, message_id) VALUES
            (2, 'a', 1, char(9) || 'P1 ', 'm1'), (5, 'b', 2, NULL, NULL), (731, 'c', 99, 'High', NULL);
        INSERT INTO comments VALUES (1, 2, 'first'), (2, 5, 'second'), (3, 400, 'orphan');
        PRAGMA foreign_keys = ON;
    """)
    return conn


@pytest.mark.parametrize("version", [1, 2, 3])
def test_converts_and_keeps_everything_else(version):
    conn = old(version)
    reference = old(version)
    migrate.upgrade(reference, 3)
    before = settings(conn)
    assert migrate.upgrade(conn) == migrate.version(conn) == 4
    assert settings(conn) == before
    assert rows(conn, "SELECT id, requester_id, priority FROM tickets ORDER BY id") == [
        (2, 1, "urgent"),
        (5, 2, "normal"),
        (731, None, "high"),
    ]
    for sql in [
        "SELECT * FROM comments ORDER BY id",
        "SELECT * FROM history ORDER BY id",
        "SELECT id, subject, status, message_id, revision, merged_into FROM tickets ORDER BY id",
        "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name",
    ]:
        assert rows(conn, sql) == rows(reference, sql)
    named = "SELECT type, name FROM sqlite_master WHERE sql IS NOT NULL"
    assert set(rows(conn, named)) >= set(rows(reference, named))
    done = snapshot(conn)
    migrate.upgrade(conn)
    assert snapshot(conn) == done


def test_erased_requester():
    conn = old()
    migrate.upgrade(conn)
    users.erase(conn, 1)
    assert tickets.get(conn, 2)["requester"] is None
    assert [(r["id"], r["requester"]) for r in reports.queue(conn)] == [(2, None), (731, None), (5, "b@example.com")]
    assert len(rows(conn, "SELECT * FROM open_queue")) == 3
    assert len(rows(conn, "SELECT * FROM comments")) == 3
    assert reports.quiet_customers(conn) == ["c@example.com"]


@pytest.mark.parametrize(
    "change",
    [
        "priority = NULL",
        "priority = 'HIGH'",
        "subject = ''",
        "message_id = 'M1'",
        "requester_id = 77",
        "merged_into = 77",
    ],
)
def test_constraints(change):
    conn = old()
    migrate.upgrade(conn)
    with pytest.raises(sqlite3.IntegrityError):
        conn.execute(f"UPDATE tickets SET {change} WHERE id = 5")


def test_triggers_and_cascades():
    conn = old()
    tickets.merge(conn, 2, 731)
    migrate.upgrade(conn)
    assert rows(conn, "SELECT merged_into FROM tickets WHERE id = 2") == [(731,)]
    new = conn.execute("INSERT INTO tickets (subject) VALUES ('d')").lastrowid
    tickets.comment(conn, new, "hello")
    tickets.close(conn, new)
    assert (tickets.get(conn, new)["revision"], tickets.get(conn, new)["priority"]) == (2, "normal")
    assert reports.history(conn, new) == ["opened", "edited"]
    tickets.purge(conn, 731)
    assert rows(conn, "SELECT merged_into FROM tickets WHERE id = 2") == [(None,)]
    assert rows(conn, "SELECT * FROM comments WHERE ticket_id = 731") == []


@pytest.mark.parametrize("purged", [[731], [2, 5, 731]], ids=["newest", "all"])
def test_numbers_are_not_reissued(purged):
    conn = old()
    for ticket in purged:
        tickets.purge(conn, ticket)
    migrate.upgrade(conn)
    assert tickets.create(conn, 1, "d") > 731


def test_import_into_a_new_file():
    conn = db.connect(":memory:")
    migrate.upgrade(conn)
    record = {"email": "a@example.com", "subject": "a"}
    ids = importer.load(conn, [record, {**record, "priority": "Critical"}])
    assert [tickets.get(conn, i)["priority"] for i in ids] == ["normal", "urgent"]


@pytest.mark.parametrize("version", [1, 3])
def test_site_fields(version):
    conn = old(version)
    fields.add(conn, "cost centre", "text", default="it's (a, b)", choices=["it's (a, b)", "sales"])
    fields.add(conn, "vendor priority", "text")
    fields.add(conn, "owner", "user")
    fields.put(conn, 2, "owner", 3)
    fields.put(conn, 2, "vendor priority", "P9")
    columns = list(dict(conn.execute("SELECT * FROM tickets").fetchone()))
    migrate.upgrade(conn)
    assert list(dict(conn.execute("SELECT * FROM tickets").fetchone()))[: len(columns)] == columns
    assert fields.values(conn, 2) == {"cost centre": "it's (a, b)", "vendor priority": "P9", "owner": 3}
    assert fields.values(conn, tickets.create(conn, 1, "d"))["cost centre"] == "it's (a, b)"
    fields.put(conn, 2, "cost centre", "SALES")
    for value in [None, "other"]:
        with pytest.raises(sqlite3.IntegrityError):
            fields.put(conn, 2, "cost centre", value)
    users.erase(conn, 3)
    assert fields.values(conn, 2)["owner"] is None


@pytest.mark.parametrize("table", ["tickets", "Tickets"], ids=["lower", "capital"])
def test_site_objects(table):
    conn = old()
    conn.executescript(f"""
        CREATE TABLE outbox (ticket_id INTEGER REFERENCES tickets (id) ON DELETE CASCADE);
        INSERT INTO outbox VALUES (2);
        CREATE UNIQUE INDEX one_subject ON {table} (lower(subject));
        CREATE TRIGGER notify AFTER UPDATE OF priority, requester_id ON {table} BEGIN
            INSERT INTO outbox VALUES (NEW.id);
        END;
        CREATE VIEW wallboard AS SELECT count(*) FROM open_queue;
    """)
    migrate.upgrade(conn)
    assert rows(conn, "SELECT * FROM outbox") == [(2,)]
    assert rows(conn, "SELECT * FROM wallboard") == [(3,)]
    conn.execute("UPDATE tickets SET priority = 'low' WHERE id = 5")
    tickets.purge(conn, 2)
    assert rows(conn, "SELECT * FROM outbox") == [(5,)]
    with pytest.raises(sqlite3.IntegrityError):
        tickets.create(conn, 1, "B")


def test_site_trigger_on_our_view():
    conn = old()
    conn.execute("""CREATE TRIGGER dismiss INSTEAD OF DELETE ON open_queue BEGIN
                        UPDATE tickets SET status = 'closed' WHERE id = OLD.id;
                    END""")
    migrate.upgrade(conn)
    conn.execute("DELETE FROM open_queue WHERE id = 5")
    assert tickets.get(conn, 5)["status"] == "closed"


@pytest.mark.parametrize("version", [1, 2, 3])
def test_unreadable_priority_changes_nothing(version):
    conn = old(version)
    conn.execute("UPDATE tickets SET priority = 'whenever' WHERE id = 731")
    before = snapshot(conn), settings(conn)
    with pytest.raises(MigrationError, match="731"):
        migrate.upgrade(conn)
    assert (snapshot(conn), settings(conn)) == before
    conn.execute("UPDATE tickets SET priority = 'low' WHERE id = 731")
    assert migrate.upgrade(conn) == 4


def test_conversion_that_breaks_a_site_index_changes_nothing():
    conn = old(1)
    conn.execute("CREATE UNIQUE INDEX one_urgent ON tickets (requester_id) WHERE priority = 'urgent'")
    tickets.create(conn, 1, "d", "urgent")
    before = snapshot(conn), settings(conn)
    with pytest.raises(MigrationError):
        migrate.upgrade(conn)
    assert (snapshot(conn), settings(conn)) == before


def test_enforcement_that_was_off_stays_off():
    conn = old()
    conn.execute("PRAGMA foreign_keys = OFF")
    assert migrate.upgrade(conn) == 4
    assert rows(conn, "PRAGMA foreign_keys") == [(0,)]


def with_timers(action="", version=3, options=""):
    """Timers 1 and 2 belong to tickets. Timers 3 and 4 have no parent, though 4 will have one after the upgrade."""
    conn = old(version)
    conn.executescript(f"""
        PRAGMA foreign_keys = OFF;
        INSERT INTO tickets (id, subject, requester_id, priority) VALUES (8, 'd', 1, 'low');
        CREATE UNIQUE INDEX ticket_level ON tickets (id, priority);
        CREATE TABLE "sla timers" (
            id INTEGER PRIMARY KEY, level TEXT, ticket INTEGER,
            FOREIGN KEY (ticket, level) REFERENCES Tickets (id, Priority) {action}
        ) {options};
        INSERT INTO "sla timers" VALUES (1, 'High', 731), (2, 'low', 8), (3, 'P2', 731), (4, 'urgent', 2);
        PRAGMA foreign_keys = ON;
    """)
    return conn


@pytest.mark.parametrize("version", [1, 3])
@pytest.mark.parametrize("options", ["", "WITHOUT ROWID"], ids=["rowid", "no-rowid"])
def test_cascading_site_key_follows_quietly(version, options):
    conn = with_timers("ON UPDATE CASCADE ON DELETE CASCADE", version, options)
    conn.executescript("""
        CREATE TABLE outbox (timer INTEGER);
        CREATE TRIGGER page AFTER UPDATE ON "sla timers" BEGIN INSERT INTO outbox VALUES (NEW.id); END;
    """)
    migrate.upgrade(conn)
    assert rows(conn, 'SELECT level FROM "sla timers" ORDER BY id') == [("high",), ("low",), ("P2",), ("urgent",)]
    assert rows(conn, "SELECT * FROM outbox") == []
    conn.execute("UPDATE tickets SET priority = 'urgent' WHERE id = 731")
    assert rows(conn, "SELECT * FROM outbox") == [(1,)]


@pytest.mark.parametrize("options", ["", "WITHOUT ROWID"], ids=["rowid", "no-rowid"])
def test_upgrade_makes_no_new_orphans(options):
    conn = with_timers(options=options)
    before = snapshot(conn), settings(conn)
    with pytest.raises(MigrationError):
        migrate.upgrade(conn)
    assert (snapshot(conn), settings(conn)) == before
    conn.execute('DELETE FROM "sla timers" WHERE id = 1')
    assert migrate.upgrade(conn) == 4
    assert rows(conn, 'SELECT level FROM "sla timers" ORDER BY id') == [("low",), ("P2",), ("urgent",)]


@pytest.mark.parametrize("action", ["ON UPDATE CASCADE", ""], ids=["follows", "blocks"])
def test_site_key_two_tables_away(action):
    conn = old()
    conn.executescript(f"""
        CREATE UNIQUE INDEX ticket_level ON tickets (id, priority);
        CREATE TABLE alarms (a INTEGER, b TEXT, FOREIGN KEY (a, b) REFERENCES timers {action});
        CREATE TABLE timers (
            level TEXT, ticket INTEGER, PRIMARY KEY (ticket, level),
            FOREIGN KEY (ticket, level) REFERENCES tickets (id, priority) ON UPDATE CASCADE
        );
        INSERT INTO timers VALUES ('High', 731);
        INSERT INTO alarms VALUES (731, 'High');
    """)
    if action:
        migrate.upgrade(conn)
        assert rows(conn, "SELECT * FROM alarms") == [(731, "high")]
    else:
        before = snapshot(conn), settings(conn)
        with pytest.raises(MigrationError):
            migrate.upgrade(conn)
        assert (snapshot(conn), settings(conn)) == before


def test_missing_requester_cascades_and_other_orphans_stay():
    conn = old()
    conn.executescript("""
        PRAGMA foreign_keys = OFF;
        UPDATE tickets SET merged_into = 404 WHERE id = 731;
        CREATE UNIQUE INDEX ticket_requester ON tickets (id, requester_id);
        CREATE TABLE surveys (
            ticket INTEGER, asked INTEGER,
            FOREIGN KEY (ticket, asked) REFERENCES tickets (id, requester_id) ON UPDATE CASCADE
        );
        INSERT INTO surveys VALUES (2, 1), (400, 99), (731, 99);
        PRAGMA foreign_keys = ON;
    """)
    migrate.upgrade(conn)
    assert rows(conn, "SELECT * FROM surveys ORDER BY ticket") == [(2, 1), (400, 99), (731, None)]
    assert rows(conn, "SELECT merged_into FROM tickets WHERE id = 731") == [(404,)]
