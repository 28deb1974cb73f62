from collections import Counter
from dataclasses import dataclass
from datetime import date

from .weeks import Week, weeks_between


@dataclass(frozen=True)
class Row:
    label: str
    monday: date
    parcels: int
    change: int


def weekly_rows(shipments, first_day, last_day):
    """One row for each week that the inclusive range touches. Weeks are always counted whole."""
    totals = Counter()
    for shipment in shipments:
        totals[Week.of(shipment.shipped)] += shipment.parcels
    rows = []
    for week in weeks_between(first_day, last_day):
        before = week.previous()
        rows.append(Row(week.label, week.monday, totals[week], totals[week] - totals[before]))
    return rows
