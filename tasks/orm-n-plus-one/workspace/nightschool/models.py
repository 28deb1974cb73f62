from .orm import Collection, Model, Reference


class Room(Model):
    table = "rooms"
    notices = Collection("Notice", "owner_id", limit=2, owner_kind="room")


class Person(Model):
    table = "people"
    enrolments = Collection("Enrolment", "student_id")


class Course(Model):
    table = "courses"
    ordering = "title COLLATE NOCASE, id"
    tutor = Reference("Person", "tutor_id")
    room = Reference("Room", "room_code", to="code")
    enrolments = Collection("Enrolment", "course_id")
    waiting = Collection("Enrolment", "course_id", status="waiting")
    notices = Collection("Notice", "owner_id", limit=3, owner_kind="course")


class Enrolment(Model):
    table = "enrolments"
    ordering = "position IS NULL, position, id"
    course = Reference("Course", "course_id")
    student = Reference("Person", "student_id")
    payments = Collection("Payment", "enrolment_id")


class Payment(Model):
    table = "payments"


class Notice(Model):
    table = "notices"
    ordering = "pinned DESC, id DESC"
    author = Reference("Person", "author_id")
