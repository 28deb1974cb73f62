import random
import sqlite3

import pytest
from nightschool import db, fees, office, overview
from nightschool.models import Course, Enrolment, Notice, Payment, Person, Room
from nightschool.orm import Session

ROOMS = ["A1", "a1", "É2", "é2", "b3", "gone", None]


def fill(conn, table, rows):
    conn.executemany(f"INSERT INTO {table} VALUES (NULL{', ?' * len(rows[0])})", rows)
    conn.commit()


def school(seed=0, courses=8, enrolments=40):
    conn, rng = db.connect(), random.Random(seed)
    conn.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)
    pick, upto = rng.choice, rng.randint

    def flag():
        return rng.random() < 0.2

    fill(conn, "rooms", [("A1", 4, 0), ("É2", 2, 0), ("é2", 9, 0), ("B3", 3, 1)])
    fill(conn, "people", [(f"p{n}", flag(), flag()) for n in range(30)])
    titles = ["art", "Art", "Bread", "_misc", "Étude", "école"]
    fill(
        conn,
        "courses",
        [
            ("spring" if n % 4 else "autumn", pick(titles), 101 + n, pick([None, 99, upto(1, 30)]), pick(ROOMS), flag())
            for n in range(courses)
        ],
    )
    fill(
        conn,
        "enrolments",
        [
            (upto(1, courses), upto(1, 45), pick(["booked", "booked", "waiting"]), pick([None, 0, 1, 2]), flag())
            for _ in range(enrolments)
        ],
    )
    fill(conn, "payments", [(upto(1, enrolments), upto(1, 70), flag()) for _ in range(enrolments)])
    fill(
        conn,
        "notices",
        [
            (pick(["course", "course", "room"]), upto(1, courses), pick([None, upto(1, 35)]), f"n{n}", flag(), flag())
            for n in range(enrolments * 2)
        ],
    )
    return conn


def row_by_row(session, term):
    """Today's page, from single-row queries."""

    def name(person_id):
        person = session.get(Person, person_id)
        return person.name if person else None

    def owed(e):
        student, fee = session.get(Person, e.student_id), session.get(Course, e.course_id).fee
        paid = sum(p.amount for p in session.query(Payment).where(enrolment_id=e.id).all())
        return max(0, (fee // 2 if student and student.concession else fee) - paid)

    page = []
    for course in session.query(Course).where(term=term).all():
        room = session.query(Room).with_archived().where(code=course.room_code).first()
        enrolments = session.query(Enrolment).where(course_id=course.id)
        booked = [e for e in enrolments.all() if e.status == "booked"]
        notices = session.query(Notice).where(owner_kind="course", owner_id=course.id).limit(3).all()
        if room:
            notices += session.query(Notice).where(owner_kind="room", owner_id=room.id).limit(2).all()
        page.append(
            {
                "title": course.title,
                "tutor": name(course.tutor_id),
                "room": room.code if room else None,
                "free": max(0, room.seats - len(booked)) if room else None,
                "students": [(name(e.student_id), owed(e)) for e in booked],
                "waiting": [name(e.student_id) for e in enrolments.where(status="waiting").all()],
                "notices": [(n.body, name(n.author_id)) for n in notices],
            }
        )
    return page


def build(session, budget=15):
    statements = []
    session.conn.execute("PRAGMA query_only = ON")
    session.conn.set_trace_callback(statements.append)
    page = overview.build(session, "spring")
    session.conn.set_trace_callback(None)
    session.conn.execute("PRAGMA query_only = OFF")
    assert sum("SELECT" in sql.upper() for sql in statements) <= budget
    return page


def preview(session, seed):
    rng = random.Random(seed)
    edits = [
        (Course, 8, "room_code", ROOMS),
        (Course, 8, "tutor_id", [None, 3, 99]),
        (Course, 8, "fee", [7, 500]),
        (Course, 8, "title", ["zz"]),
        (Enrolment, 40, "status", ["booked", "waiting"]),
        (Enrolment, 40, "course_id", [1, 2, 5]),
        (Enrolment, 40, "position", [None, -1]),
        (Enrolment, 40, "archived", [0, 1]),
        (Enrolment, 40, "student_id", [4, 5]),
        (Payment, 40, "amount", [1]),
        (Payment, 40, "enrolment_id", [1, 2]),
        (Notice, 80, "pinned", [0, 1]),
        (Notice, 80, "owner_id", ["2"]),
        (Notice, 80, "author_id", [6]),
        (Room, 4, "code", ["new"]),
        (Person, 30, "concession", [0, 1]),
    ]
    for model, size, column, values in edits:
        for _ in range(size // 4):
            setattr(session.get(model, rng.randint(1, size)), column, rng.choice(values))
    return session


@pytest.mark.parametrize("seed", range(5))
def test_same_page(seed):
    conn = school(seed)
    assert build(Session(conn)) == row_by_row(Session(conn), "spring")


@pytest.mark.parametrize("seed", range(8))
def test_same_page_with_unsaved_edits(seed):
    conn = school(seed)
    session, reference = preview(Session(conn), seed), preview(Session(conn), seed)
    assert build(session) == row_by_row(reference, "spring")
    for n in range(1, 41):
        assert session.get(Enrolment, n).changes() == reference.get(Enrolment, n).changes()


def test_ordinary_term():
    conn = school(1, courses=100, enrolments=400)
    assert build(Session(conn)) == row_by_row(Session(conn), "spring")


def test_largest_term():
    conn, numbers = db.connect(), range(1, 1101)
    conn.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)
    fill(conn, "people", [(f"p{n}", 0, 0) for n in numbers])
    fill(conn, "courses", [("spring", "art", n, n, None, 0) for n in numbers])
    fill(conn, "enrolments", [(n, n, "booked", None, 0) for n in numbers])
    fill(conn, "payments", [(n, 1, 0) for n in numbers])
    page = build(Session(conn), budget=40)
    assert [(e["tutor"], e["students"]) for e in page] == [(f"p{n}", [(f"p{n}", n - 1)]) for n in numbers]


def test_empty_term():
    assert build(Session(db.connect())) == []


def test_fetches_only_what_it_needs():
    conn, fetched = db.connect(), []
    fill(conn, "rooms", [(f"A{n}", 5, 0) for n in range(1, 101)])
    fill(conn, "people", [(f"p{n}", 0, 0) for n in range(100)])
    fill(conn, "courses", [("autumn" if n else "spring", "art", 9, n + 1, f"A{n + 1}", 0) for n in range(100)])
    fill(conn, "enrolments", [(n, n, "booked", None, 0) for n in range(1, 101)])
    fill(conn, "payments", [(n, 1, 0) for n in range(1, 101)])
    fill(conn, "notices", [(kind, 1, 1, str(n), 0, 0) for kind in ["course", "room"] for n in range(100)])
    conn.row_factory = lambda cursor, row: fetched.append(row) or sqlite3.Row(cursor, row)
    (entry,) = build(Session(conn))
    assert [body for body, _ in entry["notices"]] == ["99", "98", "97", "99", "98"]
    assert len(fetched) < 60


def test_session_stays_live_afterwards():
    session = Session(db.connect())
    session.insert(Room, code="A1", seats=1)
    person = session.insert(Person, name="p1")
    course = session.insert(Course, term="spring", title="art", fee=100, room_code="a1", tutor_id=2)
    first = office.enrol(session, course, person)
    build(session)
    session.conn.execute("INSERT INTO payments VALUES (NULL, 1, 30, 0)")
    session.conn.execute("INSERT INTO people VALUES (2, 'p2', 0, 0)")
    assert fees.owed(first) == 70
    assert course.tutor.name == "p2"
    second = office.enrol(session, course, person)
    assert (course.enrolments, course.waiting) == ([first, second], [second])
    office.withdraw(session, first)
    office.post(session, course, person, "hello")
    assert build(session) == row_by_row(Session(session.conn), "spring")
    course.room_code = None
    assert course.room is None
