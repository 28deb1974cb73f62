from datetime import datetime, time, timedelta

from . import editing, expand, reminders, storage, views
from .errors import NoSuchSeries
from .model import Series
from .ruletext import parse_rule


class Calendar:
    def __init__(self, series=()):
        self._series = {s.id: s for s in series}

    @classmethod
    def loads(cls, text):
        return cls(storage.loads(text))

    def dumps(self):
        return storage.dumps(self._series.values())

    def add(self, title, start, minutes, rule):
        if minutes < 1:
            raise ValueError("an event lasts at least a minute")
        series = Series(self._next_id(), title, start, timedelta(minutes=minutes), parse_rule(rule))
        self._series[series.id] = series
        return series.id

    def cancel(self, series_id, slot):
        editing.cancel(self._get(series_id), slot)

    def move(self, series_id, slot, start):
        editing.move(self._get(series_id), slot, start)

    def restore(self, series_id, slot):
        editing.restore(self._get(series_id), slot)

    def split(self, series_id, slot, title=None, at=None):
        tail = editing.split(self._get(series_id), slot, self._next_id(), title, at)
        self._series[tail.id] = tail
        return tail.id

    def between(self, start, end):
        return expand.merged(self._series.values(), start, end)

    def next_up(self, series_id, now):
        return reminders.next_up(self._get(series_id), now)

    def reminder(self, series_id, now):
        occurrence = self.next_up(series_id, now)
        return occurrence and reminders.reminder_text(occurrence, now)

    def day_sheet(self, day):
        midnight = datetime.combine(day, time.min)
        return views.day_sheet(day, self.between(midnight, midnight + timedelta(days=1)))

    def clashes(self, start, end):
        return views.clashes(self.between(start, end))

    def _next_id(self):
        return max(self._series, default=0) + 1

    def _get(self, series_id):
        try:
            return self._series[series_id]
        except KeyError:
            raise NoSuchSeries(series_id) from None
