from nightschool import db, office, overview
from nightschool.models import Course, Person, Room
from nightschool.orm import Session


def test_full_course_has_a_waiting_list():
    session = Session(db.connect())
    session.insert(Room, code="A1", seats=1)
    course = session.insert(Course, term="spring", title="Pottery", fee=900, room_code="A1")
    for name in ["s1", "s2"]:
        office.enrol(session, course, session.insert(Person, name=name))
    (entry,) = overview.build(session, "spring")
    assert (entry["students"], entry["waiting"]) == ([("s1", 900)], ["s2"])
