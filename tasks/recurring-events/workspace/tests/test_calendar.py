from datetime import date, datetime

from agenda import Calendar

YEAR = datetime(2025, 1, 1), datetime(2026, 1, 1)


def test_weekly_on_two_days():
    cal = Calendar()
    cal.add("Stand-up", datetime(2025, 3, 6, 9), 15, "FREQ=WEEKLY;BYDAY=MO,TH;COUNT=3")
    assert [o.start.day for o in cal.between(*YEAR)] == [6, 10, 13]


def test_split_survives_saving():
    cal = Calendar()
    series = cal.add("Review", datetime(2025, 1, 15, 9), 60, "FREQ=MONTHLY;COUNT=3")
    cal.split(series, date(2025, 2, 15), title="Retro")
    assert [o.title for o in Calendar.loads(cal.dumps()).between(*YEAR)] == ["Review", "Retro", "Retro"]
