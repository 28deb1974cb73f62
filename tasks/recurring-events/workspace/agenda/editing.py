from dataclasses import replace
from datetime import datetime, timedelta
from itertools import takewhile

from .errors import NoSuchOccurrence
from .model import Series
from .recurrence import is_slot, slots


def _require(series, slot):
    if not is_slot(series, slot):
        raise NoSuchOccurrence(f"series {series.id} has no occurrence on {slot}")


def cancel(series, slot):
    _require(series, slot)
    series.cancelled.add(slot)


def move(series, slot, start):
    _require(series, slot)
    series.cancelled.discard(slot)
    series.moved[slot] = start


def restore(series, slot):
    _require(series, slot)
    series.cancelled.discard(slot)
    series.moved.pop(slot, None)


def split(series, slot, new_id, title=None, at=None):
    """Shorten the series in place and return the one that follows it."""
    _require(series, slot)
    rule = series.rule
    if rule.count:
        used = sum(1 for _ in takewhile(lambda day: day < slot, slots(series)))
        rule = replace(rule, count=rule.count - used)
    tail = Series(
        id=new_id,
        title=title or series.title,
        start=datetime.combine(slot, at or series.start.time()),
        duration=series.duration,
        rule=rule,
        cancelled={day for day in series.cancelled if day >= slot},
        moved={day: start for day, start in series.moved.items() if day >= slot},
    )
    series.rule = replace(series.rule, count=None, until=slot - timedelta(days=1))
    series.cancelled -= tail.cancelled
    return tail
