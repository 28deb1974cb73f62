from datetime import datetime, time, timedelta

from deskclock import CENTRAL, Desk, Shift


def june(day, hour):
    return datetime(2025, 6, day, hour, tzinfo=CENTRAL)


def day_desk():
    return Desk(CENTRAL, [Shift(d, time(9), time(17)) for d in range(5)], {"high": timedelta(hours=4)})


def test_weekend_does_not_count():
    desk = day_desk()
    desk.open("T1", "high", june(6, 15))
    assert desk.deadline("T1") == june(9, 11)


def test_hold_moves_the_deadline():
    desk = day_desk()
    desk.open("T1", "high", june(2, 9))
    desk.hold("T1", "customer", june(2, 10))
    assert desk.deadline("T1") is None
    desk.release("T1", "customer", june(2, 12))
    assert desk.deadline("T1") == june(2, 15)
