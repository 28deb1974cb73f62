from dataclasses import dataclass, field
from datetime import date, datetime, timedelta


@dataclass(frozen=True)
class Rule:
    freq: str
    interval: int = 1
    weekdays: tuple[int, ...] = ()
    count: int | None = None
    until: date | None = None


@dataclass(frozen=True)
class Occurrence:
    series_id: int
    slot: date
    title: str
    start: datetime
    end: datetime

    def overlaps(self, start, end):
        return self.start < end and start < self.end


@dataclass
class Series:
    id: int
    title: str
    start: datetime
    duration: timedelta
    rule: Rule
    cancelled: set[date] = field(default_factory=set)
    moved: dict[date, datetime] = field(default_factory=dict)
    # Day of the month of a monthly or yearly series. The start may not show it after a split in a short month.
    month_day: int | None = None

    def occurrence(self, slot):
        start = self.moved.get(slot) or datetime.combine(slot, self.start.time())
        return Occurrence(self.id, slot, self.title, start, start + self.duration)
