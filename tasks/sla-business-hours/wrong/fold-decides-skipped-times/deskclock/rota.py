"""When the desk is staffed."""

from datetime import timedelta

from . import spans
from .errors import DeskError
from .zones import UTC

DAY = timedelta(days=1)


class Rota:
    def __init__(self, zone, shifts, holidays=()):
        self.zone = zone
        self.shifts = tuple(shifts)
        if not self.shifts:
            raise DeskError("a desk needs at least one shift")
        self.holidays = set(holidays)
        self._days = {}

    def add_holiday(self, day):
        self.holidays.add(day)
        self._days.pop(day, None)

    def windows(self, day):
        if day not in self._days:
            worked = [] if day in self.holidays else [s for s in self.shifts if s.weekday == day.weekday()]
            self._days[day] = spans.merge(shift.on(day, self.zone) for shift in worked)
        return self._days[day]

    def between(self, start, end):
        """Business time from `start` to `end`."""
        day = start.astimezone(self.zone).date() - DAY
        found = []
        while day <= end.astimezone(self.zone).date():
            found += self.windows(day)
            day += DAY
        return spans.length(spans.clip(spans.merge(found), start.astimezone(UTC), end.astimezone(UTC)))

    def advance(self, start, amount):
        """The first moment, in UTC, at which `amount` of business time has passed since `start`."""
        cursor = start.astimezone(UTC)
        day = start.astimezone(self.zone).date() - DAY
        while True:
            for opens, closes in self.windows(day):
                opens = max(opens, cursor)
                if opens >= closes:
                    continue
                if amount <= closes - opens:
                    return opens + amount
                amount -= closes - opens
                cursor = closes
            day += DAY
