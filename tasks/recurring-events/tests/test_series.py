import json
from datetime import date, datetime, time

import pytest
from agenda import Calendar, NoSuchOccurrence

ALWAYS = datetime(2020, 1, 1), datetime(2040, 1, 1)


def make(start, rule):
    cal = Calendar()
    return cal, cal.add("Event", datetime.fromisoformat(start + "T09:00"), 60, rule)


def days(cal, form="%m-%d"):
    found = cal.between(*ALWAYS)
    assert Calendar.loads(cal.dumps()).between(*ALWAYS) == found
    return " ".join(o.start.strftime(form) for o in found)


def saved(*series):
    records = [
        {
            "id": n,
            "title": "Event",
            "start": start + "T09:00:00",
            "minutes": 60,
            "rule": rule,
            "cancelled": cancelled,
            "moved": moved,
        }
        for n, (start, rule, cancelled, moved) in enumerate(series, 1)
    ]
    return Calendar.loads(json.dumps({"series": records}))


@pytest.mark.parametrize(
    ("start", "rule", "expected"),
    [
        ("2025-01-31", "FREQ=MONTHLY;COUNT=4", "01-31 02-28 03-31 04-30"),
        ("2025-04-30", "FREQ=MONTHLY;COUNT=2", "04-30 05-30"),
        ("2025-02-28", "FREQ=MONTHLY;COUNT=2", "02-28 03-28"),
        ("2023-08-31", "FREQ=MONTHLY;INTERVAL=3;COUNT=4", "08-31 11-30 02-29 05-31"),
        ("2025-01-31", "FREQ=MONTHLY;UNTIL=2025-03-30", "01-31 02-28"),
        ("2024-02-29", "FREQ=YEARLY;COUNT=5", "02-29 02-28 02-28 02-28 02-29"),
        ("2025-03-06", "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,TH;UNTIL=2025-03-20", "03-06 03-17 03-20"),
    ],
    ids=["31st", "30th", "28th", "quarterly", "until", "leap-day", "fortnightly"],
)
def test_slots(start, rule, expected):
    assert days(make(start, rule)[0]) == expected


def test_cancelling_does_not_extend_a_course():
    cal, series = make("2025-03-03", "FREQ=WEEKLY;COUNT=3")
    cal.cancel(series, date(2025, 3, 10))
    assert days(cal) == "03-03 03-17"
    assert cal.next_up(series, datetime(2025, 3, 4)).slot == date(2025, 3, 17)
    assert cal.next_up(series, datetime(2025, 3, 18)) is None
    with pytest.raises(NoSuchOccurrence):
        cal.cancel(series, date(2025, 3, 24))
    cal.restore(series, date(2025, 3, 10))
    assert days(cal) == "03-03 03-10 03-17"


@pytest.mark.parametrize("slot", ["2025-03-03", "2025-03-10", "2025-03-17", "2025-03-24"])
def test_split_of_a_course_with_a_cancellation(slot):
    cal, series = make("2025-03-03", "FREQ=WEEKLY;COUNT=4")
    cal.cancel(series, date(2025, 3, 10))
    cal.split(series, date.fromisoformat(slot), title="New")
    assert days(cal) == "03-03 03-17 03-24"


def test_splits_in_short_months_keep_the_day():
    cal, series = make("2025-01-31", "FREQ=MONTHLY;COUNT=7")
    second = cal.split(series, date(2025, 2, 28), at=time(14))
    assert days(cal) == "01-31 02-28 03-31 04-30 05-31 06-30 07-31"
    cal = Calendar.loads(cal.dumps())
    third = cal.split(second, date(2025, 4, 30), at=time(16))
    cal.cancel(third, date(2025, 5, 31))
    assert days(cal, "%m-%d@%H") == "01-31@09 02-28@14 03-31@14 04-30@16 06-30@16 07-31@16"


def test_split_keeps_the_30th():
    cal, series = make("2025-01-30", "FREQ=MONTHLY;COUNT=3")
    cal.split(series, date(2025, 2, 28), title="New")
    assert days(cal) == "01-30 02-28 03-30"


def test_split_keeps_the_leap_day():
    cal, series = make("2024-02-29", "FREQ=YEARLY;COUNT=5")
    cal.split(series, date(2026, 2, 28), title="New")
    assert days(cal, "%d") == "29 28 28 28 29"


def test_moved_earlier():
    cal, series = make("2025-03-03", "FREQ=WEEKLY")
    cal.move(series, date(2025, 3, 17), datetime(2025, 3, 14, 11))
    assert cal.day_sheet(date(2025, 3, 14)) == "2025-03-14\n  11:00-12:00 Event (moved from 2025-03-17)"
    assert cal.day_sheet(date(2025, 3, 17)) == "2025-03-17\n  nothing planned"
    assert len(cal.between(datetime(2025, 3, 14, 11, 30), datetime(2025, 3, 15))) == 1
    assert cal.between(datetime(2025, 3, 14), datetime(2025, 3, 14, 11)) == []


def test_next_up_follows_real_starts():
    cal, series = make("2025-03-03", "FREQ=WEEKLY")
    cal.move(series, date(2025, 3, 3), datetime(2025, 3, 20, 9))
    cal.move(series, date(2027, 3, 1), datetime(2025, 2, 1, 9))
    asked = [datetime(2025, 1, 1), datetime(2025, 3, 1), datetime(2025, 3, 20, 9), datetime(2025, 3, 21)]
    assert [f"{cal.next_up(series, now).start:%m-%d}" for now in asked] == ["02-01", "03-10", "03-20", "03-24"]
    assert [o.slot for o in cal.between(datetime(2025, 2, 1), datetime(2025, 2, 2))] == [date(2027, 3, 1)]


def test_moved_past_the_end_then_cancelled():
    cal, series = make("2025-03-03", "FREQ=DAILY;UNTIL=2025-03-04")
    cal.move(series, date(2025, 3, 3), datetime(2025, 4, 1, 9))
    assert days(cal) == "03-04 04-01"
    cal.cancel(series, date(2025, 3, 3))
    assert days(cal) == "03-04"
    assert cal.next_up(series, datetime(2025, 3, 5)) is None
    cal.move(series, date(2025, 3, 3), datetime(2025, 4, 2, 9))
    assert days(cal) == "03-04 04-02"


def test_moves_stay_with_their_slot_in_a_split():
    cal, series = make("2025-03-03", "FREQ=WEEKLY;COUNT=4")
    cal.move(series, date(2025, 3, 3), datetime(2025, 3, 30, 8))
    cal.move(series, date(2025, 3, 24), datetime(2025, 3, 5, 8))
    tail = cal.split(series, date(2025, 3, 17), at=time(15))
    assert days(cal, "%d@%H") == "05@08 10@09 17@15 30@08"
    assert [o.series_id for o in cal.between(*ALWAYS)] == [tail, series, tail, series]
    assert cal.next_up(series, datetime(2025, 3, 4)).slot == date(2025, 3, 10)


def test_saved_edits_on_drifted_days():
    cal = saved(("2025-01-31", "FREQ=MONTHLY;COUNT=5", ["2025-03-28"], {"2025-04-28": "2025-05-02T10:00:00"}))
    assert days(cal) == "01-31 02-28 05-02 05-31"
    assert cal.next_up(1, datetime(2025, 3, 1)).slot == date(2025, 4, 30)
    cal.restore(1, date(2025, 3, 31))
    cal.restore(1, date(2025, 4, 30))
    assert days(cal) == "01-31 02-28 03-31 04-30 05-31"
    with pytest.raises(NoSuchOccurrence):
        cal.cancel(1, date(2025, 3, 28))


def test_saved_edits_follow_a_later_split():
    cal = saved(("2025-01-31", "FREQ=MONTHLY;COUNT=4", ["2025-03-28"], {}))
    cal.split(1, date(2025, 3, 31), title="New")
    assert days(cal) == "01-31 02-28 04-30"


def test_saved_yearly_edit():
    assert days(saved(("2024-02-29", "FREQ=YEARLY;COUNT=6", ["2028-02-28"], {})), "%y") == "24 25 26 27 29"


def test_saved_split_shows_a_move_once():
    moved = {"2025-03-24": "2025-03-21T09:00:00"}
    cal = saved(
        ("2025-03-03", "FREQ=WEEKLY;UNTIL=2025-03-16", ["2025-03-10"], moved),
        ("2025-03-17", "FREQ=WEEKLY;COUNT=2", [], moved),
    )
    assert days(cal) == "03-03 03-17 03-21"
    assert cal.next_up(1, datetime(2025, 3, 4)) is None
