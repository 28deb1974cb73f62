"""Amounts are in cents."""


def price(enrolment):
    fee = enrolment.course.fee
    student = enrolment.student
    return fee // 2 if student and student.concession else fee


def owed(enrolment):
    """Never negative: overpayments are refunded separately."""
    return max(0, price(enrolment) - sum(payment.amount for payment in enrolment.payments))


def statement(person):
    return [(e.course.title, owed(e)) for e in person.enrolments if e.status == "booked"]
