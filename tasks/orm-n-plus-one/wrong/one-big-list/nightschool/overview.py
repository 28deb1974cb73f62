"""The term overview page."""

from . import fees, office
from .models import Course, Enrolment, Notice, Room
from .orm.bulk import preloading


def _name(person):
    return person.name if person else None


def _entry(course):
    room = course.room
    notices = course.notices + (room.notices if room else [])
    return {
        "title": course.title,
        "tutor": _name(course.tutor),
        "room": room.code if room else None,
        "free": office.free_seats(course),
        "students": [(_name(e.student), fees.owed(e)) for e in office.booked(course)],
        "waiting": [_name(e.student) for e in course.waiting],
        "notices": [(notice.body, _name(notice.author)) for notice in notices],
    }


def build(session, term):
    courses = session.query(Course).where(term=term).all()
    with preloading(session) as load:
        load(courses, Course.tutor)
        rooms = load(courses, Course.room)
        load(load(courses, Course.notices) + load(rooms, Room.notices), Notice.author)
        booked = [e for e in load(courses, Course.enrolments) if e.status == "booked"]
        load(booked + load(courses, Course.waiting), Enrolment.student)
        load(booked, Enrolment.course)
        load(booked, Enrolment.payments)
        return [_entry(course) for course in courses]
