from datetime import date, timedelta

import pytest
from shipreport.report import weekly_rows
from shipreport.shipments import Shipment
from shipreport.text import render


def test_end_of_december_can_be_week_one():
    text = "shipped,parcels\n2024-12-30,5\n2025-01-02,3\n"
    assert render(text, date(2024, 12, 30), date(2024, 12, 31)) == "2025-W01  week of 2024-12-30      8  +8"
    assert render(text, date(2024, 1, 1), date(2024, 1, 7)) == "2024-W01  week of 2024-01-01      0  +0"


def test_week_53():
    text = "shipped,parcels\n2020-12-22,1\n2020-12-31,4\n2021-01-03,6\n2021-01-04,7\n"
    assert render(text, date(2020, 12, 21), date(2021, 1, 11)).splitlines() == [
        "2020-W52  week of 2020-12-21      1  +1",
        "2020-W53  week of 2020-12-28     10  +9",
        "2021-W01  week of 2021-01-04      7  -3",
        "2021-W02  week of 2021-01-11      0  -7",
    ]


@pytest.mark.parametrize("year", range(2019, 2029))
def test_every_kind_of_new_year(year):
    new_year = date(year, 1, 1)
    shipments = [Shipment(new_year + timedelta(days=n), 100 + n) for n in range(-20, 40)]
    rows = weekly_rows(shipments, new_year, new_year + timedelta(days=14))
    assert [row.monday for row in rows] == [new_year + timedelta(days=n - new_year.weekday()) for n in (0, 7, 14)]
    for row in rows:
        iso = row.monday.isocalendar()
        assert row.label == f"{iso.year}-W{iso.week:02d}"
        assert row.parcels == 7 * (103 + (row.monday - new_year).days)
        assert row.change == 49
