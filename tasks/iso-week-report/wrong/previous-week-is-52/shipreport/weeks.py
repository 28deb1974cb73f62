from datetime import date, timedelta
from typing import NamedTuple


class Week(NamedTuple):
    year: int
    number: int

    @classmethod
    def of(cls, day):
        return cls(*day.isocalendar()[:2])

    @property
    def label(self):
        return f"{self.year}-W{self.number:02d}"

    @property
    def monday(self):
        return date.fromisocalendar(self.year, self.number, 1)

    def following(self):
        return Week.of(self.monday + timedelta(weeks=1))

    def previous(self):
        return Week.of(self.monday - timedelta(weeks=1))


def weeks_between(first_day, last_day):
    week, last = Week.of(first_day), Week.of(last_day)
    while week <= last:
        yield week
        week = week.following()
