from datetime import date, timedelta
from typing import NamedTuple


class Week(NamedTuple):
    year: int
    number: int

    @classmethod
    def of(cls, day):
        return cls(day.year, day.isocalendar().week)

    @property
    def label(self):
        return f"{self.year}-W{self.number:02d}"

    @property
    def monday(self):
        new_year = date(self.year, 1, 1)
        return new_year + timedelta(days=-new_year.weekday(), weeks=self.number - 1)

    def following(self):
        return Week(self.year + 1, 1) if self.number >= 52 else Week(self.year, self.number + 1)


def weeks_between(first_day, last_day):
    week, last = Week.of(first_day), Week.of(last_day)
    while week <= last:
        yield week
        week = week.following()
