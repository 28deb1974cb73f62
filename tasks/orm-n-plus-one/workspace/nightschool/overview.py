"""The term overview page."""

from . import fees, office
from .models import Course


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
    return [_entry(course) for course in session.query(Course).where(term=term).all()]
