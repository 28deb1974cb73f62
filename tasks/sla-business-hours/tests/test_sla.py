import json
import random
from datetime import UTC, date, datetime, time, timedelta

import pytest
from deskclock import CENTRAL, ISLAND, Desk, DeskError, Shift

HOUR = timedelta(hours=1)
TICK = timedelta(minutes=15)


def at(month, day, hour, minute=0, fold=0):
    return datetime(2025, month, day, hour, minute, tzinfo=CENTRAL, fold=fold)


def utc(moment):
    return moment and moment.astimezone(UTC)


def make(start=time(22), end=time(6), zone=CENTRAL, hours=4):
    return Desk(zone, [Shift(d, start, end) for d in range(7)], {"p": hours * HOUR})


@pytest.mark.parametrize(
    ("opened", "due"),
    [
        (at(6, 3, 1), at(6, 3, 5)),
        (at(6, 3, 2), at(6, 3, 6)),
        (at(10, 25, 23, 30), at(10, 26, 2, 30, fold=1)),
        (at(3, 29, 23), at(3, 30, 4)),
    ],
    ids=["after-midnight", "end-of-shift", "clocks-back", "clocks-forward"],
)
def test_night_deadlines(opened, due):
    desk = make()
    desk.open("a", "p", opened)
    assert desk.deadline("a").isoformat() == due.isoformat()


@pytest.mark.parametrize(
    ("start", "end", "day", "minutes"),
    [
        (time(2, 15), time(6), date(2025, 3, 30), 180),
        (time(0), time(2, 45), date(2025, 3, 30), 120),
        (time(2, 15), time(2, 45), date(2025, 3, 30), 0),
        (time(2, 15), time(2, 45), date(2025, 10, 26), 90),
        (time(0), time(2), date(2025, 10, 26), 180),
        (time(8), time(8), date(2025, 10, 26), 1500),
    ],
    ids=["start-skipped", "end-skipped", "all-skipped", "both-twice", "ends-at-two", "round-the-clock"],
)
def test_shift_edges(start, end, day, minutes):
    assert make(start, end).staffed(day) == timedelta(minutes=minutes)


def test_holiday_cancels_the_shift_that_starts_on_it():
    desk = make()
    assert desk.staffed(date(2025, 6, 4)) == 8 * HOUR
    desk.add_holiday(date(2025, 6, 3))
    assert [desk.staffed(date(2025, 6, d)) for d in (3, 4)] == [6 * HOUR, 2 * HOUR]


def test_late_holiday_can_put_the_deadline_behind_a_hold():
    desk = make()
    desk.open("a", "p", at(6, 2, 22))
    desk.hold("a", "customer", at(6, 3, 2))
    assert desk.breached("a", at(6, 3, 3))
    desk.add_holiday(date(2025, 6, 2))
    assert desk.deadline("a") is None


def test_summary_counts_a_breach_outside_business_time():
    desk = make()
    desk.open("a", "p", at(6, 3, 2))
    assert desk.summary(at(6, 3, 6))["p"]["breached"] == 0
    assert desk.summary(at(6, 3, 9))["p"] == {"tickets": 1, "breached": 1, "used": 4 * HOUR}


def test_repeated_hour_is_ordered_by_instant():
    desk = make(hours=1)
    desk.open("a", "p", at(10, 26, 2, 10))
    desk.open("b", "p", at(10, 26, 1, 40))
    assert desk.queue() == ["b", "a"]
    assert not desk.breached("a", at(10, 26, 2, 50))
    desk.resolve("a", at(10, 26, 2, 5, fold=1))
    desk.open("c", "p", at(10, 26, 2, 10, fold=1))
    with pytest.raises(DeskError):
        desk.hold("c", "customer", at(10, 26, 2, 50))


@pytest.mark.parametrize(
    ("stamp", "due"),
    [("2025-06-03T01:00:00", at(6, 3, 5)), ("2025-10-26T02:30:00+01:00", at(10, 26, 22, 30))],
    ids=["release-1", "with-offset"],
)
def test_loading_replaces_a_ticket(stamp, due):
    desk = make()
    desk.open("a", "p", at(5, 1, 12))
    desk.deadline("a")
    desk.load(json.dumps([{"id": "a", "priority": "p", "opened": stamp, "resolved": None, "events": []}]))
    assert utc(desk.deadline("a")) == utc(due)


def duty_ticks(zone, shifts, holidays, ticks):
    walls = [tick.astimezone(zone).replace(tzinfo=None) for tick in ticks]

    def first(wall):
        return next((i for i, seen in enumerate(walls) if seen >= wall), len(walls))

    duty = set()
    for offset in range(-1, 8):
        day = walls[0].date() + timedelta(days=offset)
        for shift in shifts:
            if shift.weekday == day.weekday() and day not in holidays:
                end = datetime.combine(day + timedelta(days=shift.end <= shift.start), shift.end)
                shown = [i for i, seen in enumerate(walls) if seen == end]
                duty.update(range(first(datetime.combine(day, shift.start)), shown[-1] if shown else first(end)))
    return duty


@pytest.mark.parametrize("seed", range(8))
def test_against_a_ticking_clock(seed):
    rng = random.Random(seed)
    zone, other = (CENTRAL, ISLAND) if seed % 4 < 2 else (ISLAND, CENTRAL)
    origin = datetime(2025, *((3, 29) if seed % 2 else (10, 25)), 18, tzinfo=UTC)
    ticks = [origin + i * TICK for i in range(96 * 6)]
    times = [time(0), time(2), time(2, 15), time(2, 45), time(3), time(6), time(14), time(22)]
    shifts = [Shift(d, rng.choice(times), rng.choice(times)) for d in range(7) for _ in range(2)]
    shifts += [Shift(d, time(12), time(15)) for d in range(7)]
    desk = Desk(zone, shifts, {"p": 8 * TICK})

    def given(i):
        return ticks[i].astimezone(rng.choice([zone, zone, other, UTC]))

    tickets = {}
    for name in "abcdef":
        opened = rng.randrange(10, 42)
        events = [
            (opened + rng.randrange(20), rng.choice(["hold", "release", "release"]), rng.choice("xy")) for _ in range(7)
        ]
        resolved = rng.choice([None, None, opened + rng.randrange(30)])
        desk.open(name, "p", given(opened))
        for i, kind, reason in events:
            getattr(desk, kind)(name, reason, given(i))
        if resolved:
            desk.resolve(name, given(resolved))
        tickets[name] = opened, events, resolved
    desk.queue()
    holiday = origin.date() + timedelta(days=rng.randrange(3))
    desk.add_holiday(holiday)
    abroad = Desk(other, shifts, {"p": HOUR})
    abroad.load(desk.export())
    copy = Desk(zone, shifts, {"p": 8 * TICK}, [holiday])
    copy.load(abroad.export())

    duty = duty_ticks(zone, shifts, {holiday}, ticks)
    now = rng.randrange(28, 70)
    order, row = [], {"tickets": 6, "breached": 0, "used": timedelta(0)}
    for name, (opened, events, resolved) in tickets.items():
        active, ran = set(), []
        for i in range(opened, len(ticks)):
            for when, kind, reason in events:
                if when == i:
                    (active.add if kind == "hold" else active.discard)(reason)
            if not active and i in duty:
                ran.append(i)
        due = ran[7] + 1 if len(ran) >= 8 else None
        used = sum(i < min(now, resolved or now) for i in ran) * TICK
        late = due is not None and (resolved or now) > due
        for subject in (desk, copy):
            assert utc(subject.deadline(name)) == (due and ticks[due])
            assert subject.used(name, given(now)) == used
            assert subject.breached(name, given(now)) == late
        row["breached"] += late
        row["used"] += used
        if not resolved:
            order.append((due or len(ticks), name))
    for subject in (desk, copy):
        assert subject.queue() == [name for _, name in sorted(order)]
        assert subject.summary(given(now)) == {"p": row}
