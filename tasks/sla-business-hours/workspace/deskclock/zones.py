"""Time zones with one summer period a year, following PEP 495."""

from calendar import monthrange
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache

UTC = timezone.utc


@cache
def last_sunday(year, month, hour):
    last = datetime(year, month, monthrange(year, month)[1], hour)
    return last - timedelta(days=(last.weekday() + 1) % 7)


class RuleZone(tzinfo):
    """Clocks go forward by `saving` on the last Sunday of March and back on the last Sunday of October.

    Both changes happen at 02:00 standard time.
    """

    def __init__(self, name, standard, saving=timedelta(hours=1)):
        self.name = name
        self.standard = standard
        self.saving = saving

    def _summer(self, year):
        return last_sunday(year, 3, 2), last_sunday(year, 10, 2)

    def dst(self, dt):
        if dt is None:
            return None
        begin, end = self._summer(dt.year)
        wall = dt.replace(tzinfo=None)
        if begin <= wall < begin + self.saving:
            summer = dt.fold == 1
        elif end <= wall < end + self.saving:
            summer = dt.fold == 0
        else:
            summer = begin <= wall < end
        return self.saving if summer else timedelta(0)

    def utcoffset(self, dt):
        return None if dt is None else self.standard + self.dst(dt)

    def tzname(self, dt):
        return f"{self.name} summer" if self.dst(dt) else self.name

    def fromutc(self, dt):
        wall = dt.replace(tzinfo=None) + self.standard
        begin, end = self._summer(wall.year)
        if begin <= wall < end:
            return (wall + self.saving).replace(tzinfo=self)
        return wall.replace(tzinfo=self, fold=int(end <= wall < end + self.saving))

    def __repr__(self):
        return f"RuleZone({self.name!r})"


CENTRAL = RuleZone("Central", timedelta(hours=1))
ISLAND = RuleZone("Island", timedelta(hours=-3, minutes=-30), saving=timedelta(minutes=30))
