"""The finance export. It is only run for periods that ended at least an hour ago."""

from .calls import listed
from .records import receipt


def statement(client, call, start, end):
    payments = listed(client, call, created_after=start * 1000 - 1, created_until=end * 1000 - 1)
    return [receipt(p) for p in reversed(payments) if p.status == "succeeded"]
