import random
from datetime import UTC, date, datetime, time, timedelta

import pytest
from deskclock import CENTRAL, Desk, DeskError, Shift

HOUR = timedelta(hours=1)
ORIGIN = datetime(2025, 6, 2, tzinfo=CENTRAL).astimezone(UTC)
TARGETS = {"urgent": 2, "normal": 5, "low": 9}
ALLOWANCES = {"customer": 3, "vendor": 2}


def at(hours):
    return None if hours is None else ORIGIN + hours * HOUR


def make():
    return Desk(
        CENTRAL,
        [Shift(day, time(22), time(6)) for day in range(7)],
        {name: hours * HOUR for name, hours in TARGETS.items()},
        allowances={name: hours * HOUR for name, hours in ALLOWANCES.items()},
    )


CASES = {
    "escalated-past-the-target": ([("reprioritise", "urgent", 3)], 3),
    "escalated-on-hold-off-duty": ([("hold", "legal", 3), ("reprioritise", "urgent", 12)], 12),
    "lowered-too-late": ([("reprioritise", "low", 6)], 5),
    "lowered-on-the-deadline": ([("reprioritise", "low", 5)], 25),
    "never-in-force": ([("reprioritise", "urgent", 3), ("reprioritise", "normal", 3)], 5),
    "never-released": ([("hold", "customer", 1)], 24),
    "allowances-run-together": ([("hold", "customer", 1), ("hold", "vendor", 1)], 24),
    "allowance-waits": ([("hold", "customer", 1), ("hold", "legal", 2), ("release", "legal", 4)], 26),
    "reason-named-like-a-priority": ([("hold", "low", 1), ("reprioritise", "low", 2)], None),
}


@pytest.mark.parametrize("case", CASES)
def test_deadline(case):
    events, due = CASES[case]
    desk = make()
    desk.open("a", "normal", at(0))
    for command, name, hour in events:
        desk.deadline("a")
        getattr(desk, command)("a", name, at(hour))
    assert desk.deadline("a") == at(due)


def test_bad_priority_changes():
    desk = make()
    desk.open("a", "normal", at(1))
    for ticket, priority, hour in [("b", "low", 2), ("a", "unheard-of", 2), ("a", "low", 0)]:
        with pytest.raises(DeskError):
            desk.reprioritise(ticket, priority, at(hour))
    assert desk.deadline("a") == at(6)


def replay(opened, priority, events, duty):
    """The deadline, and the clock and priority at every hour."""
    left, active, ran, due, history = dict(ALLOWANCES), set(), 0, None, {}
    for hour in range(opened, 170):
        for command, name, _ in (event for event in events if event[2] == hour):
            if command == "reprioritise":
                priority = name
            else:
                (active.add if command == "hold" else active.discard)(name)
        history[hour] = ran, priority
        if due is None and ran >= TARGETS[priority]:
            due = hour
        if hour in duty and "legal" not in active:
            stopping = [reason for reason in active if left[reason]]
            for reason in stopping:
                left[reason] -= 1
            ran += not stopping
    return due, history


@pytest.mark.parametrize("seed", range(6))
def test_against_an_hourly_clock(seed):
    rng, desk, tickets = random.Random(seed), make(), {}
    hours = [2, 3, 4, 5, 6, 12, 22, 23, 24, 26, 30, 47, 49]
    for name in "abcdefghijkl":
        opened, priority = rng.randrange(3), rng.choice(list(TARGETS))
        events = [
            (rng.choice(["hold", "release"]), rng.choice([*ALLOWANCES, "customer", "legal"]), rng.choice(hours))
            for _ in range(9)
        ]
        events += [("reprioritise", rng.choice(list(TARGETS)), rng.choice(hours)) for _ in range(3)]
        rng.shuffle(events)
        desk.open(name, priority, at(opened))
        for command, what, hour in events:
            getattr(desk, command)(name, what, at(hour))
        resolved = rng.choice([None, rng.choice(hours)])
        if resolved:
            desk.resolve(name, at(resolved))
        tickets[name] = opened, priority, events, resolved
    desk.queue()
    copy = make()
    copy.load(desk.export())
    duty = {hour for hour in range(170) if not 6 <= hour % 24 < 22}
    if seed % 2:
        duty -= set(range(22, 30))
        for subject in (desk, copy):
            subject.add_holiday(date(2025, 6, 2))
    replayed = {name: replay(*ticket[:3], duty) for name, ticket in tickets.items()}
    for now in (5, 24, 60):
        rows = {priority: {"tickets": 0, "breached": 0, "used": timedelta(0)} for priority in TARGETS}
        for name, (due, history) in replayed.items():
            resolved = tickets[name][3]
            ran, priority = history[min(now, resolved or now)]
            late = due is not None and (resolved or now) > due
            assert (desk.deadline(name), copy.deadline(name)) == (at(due), at(due))
            assert (desk.used(name, at(now)), desk.breached(name, at(now))) == (ran * HOUR, late)
            rows[priority]["tickets"] += 1
            rows[priority]["breached"] += late
            rows[priority]["used"] += ran * HOUR
        assert desk.summary(at(now)) == copy.summary(at(now)) == rows
