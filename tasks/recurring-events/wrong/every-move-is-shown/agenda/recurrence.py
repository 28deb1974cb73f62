"""The dates of a series. The generators here may be endless."""

from datetime import timedelta

from .dates import add_months, monday_of


def _daily(series):
    day = series.start.date()
    while True:
        yield day
        day += timedelta(days=series.rule.interval)


def _weekly(series):
    first = series.start.date()
    monday = monday_of(first)
    while True:
        for weekday in series.rule.weekdays or (first.weekday(),):
            day = monday + timedelta(days=weekday)
            if day >= first:
                yield day
        monday += timedelta(weeks=series.rule.interval)


def _monthly(series):
    step = series.rule.interval * (12 if series.rule.freq == "YEARLY" else 1)
    day = series.start.date()
    while True:
        yield day
        day = add_months(day, step, series.month_day or series.start.day)


_PATTERNS = {"DAILY": _daily, "WEEKLY": _weekly, "MONTHLY": _monthly, "YEARLY": _monthly}


def slots(series):
    """Every slot, including the cancelled ones."""
    rule = series.rule
    produced = 0
    for day in _PATTERNS[rule.freq](series):
        if produced == rule.count or (rule.until and day > rule.until):
            return
        produced += 1
        yield day


def is_slot(series, day):
    for slot in slots(series):
        if slot >= day:
            return slot == day
    return False
