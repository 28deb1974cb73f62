from calendar import monthrange
from datetime import date

MONTHS = {"month": 1, "year": 12}


def add_months(day, months):
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def period(anchor, interval, index):
    """The start and end of a period; the one that starts on the anchor has index 0."""
    step = MONTHS[interval]
    return add_months(anchor, step * index), add_months(anchor, step * (index + 1))
