"""What the front desk does."""

from .models import Enrolment, Notice, Payment


def booked(course):
    return [enrolment for enrolment in course.enrolments if enrolment.status == "booked"]


def free_seats(course):
    """None if the course has no room."""
    room = course.room
    return max(0, room.seats - len(booked(course))) if room else None


def enrol(session, course, student):
    status = "waiting" if free_seats(course) == 0 else "booked"
    return session.insert(Enrolment, course_id=course.id, student_id=student.id, status=status)


def withdraw(session, enrolment):
    had_seat = enrolment.status == "booked"
    enrolment.archived = 1
    if had_seat and (waiting := enrolment.course.waiting):
        waiting[0].status = "booked"
    session.flush()


def pay(session, enrolment, amount):
    return session.insert(Payment, enrolment_id=enrolment.id, amount=amount)


def post(session, course, author, body):
    return session.insert(Notice, owner_kind="course", owner_id=course.id, author_id=author.id, body=body)
