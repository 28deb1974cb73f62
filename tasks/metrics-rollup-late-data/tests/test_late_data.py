import json
import random
from fnmatch import fnmatchcase

import pytest
from tallystore import DAY, HOUR, MINUTE, Point, Stats, Store, TooLate

# Both were written by the code as it was before the fix.
OLD_LONG_RUNNING = {
    "version": 1,
    "raw": [["a", 376250, 50, 0], ["a", 381600, 90, 1], ["a", 381601, 80, 0]],
    "raw_horizon": 376230,
    "minutes": {
        "horizon": 354600,
        "rolled": 0,
        "buckets": [
            ["a", 355800, 1, 20, 20, 20],
            ["a", 363600, 1, 30, 30, 30],
            ["a", 376200, 2, 90, 40, 50],
            ["a", 381600, 2, 170, 80, 9000],
        ],
    },
    "hours": {
        "horizon": 136800,
        "rolled": 396000,
        "buckets": [
            ["a", 158400, 1, 2, 2, 2],
            ["a", 342000, 1, 5, 5, 5],
            ["a", 352800, 2, 30, 10, 20],
            ["gone", 360000, 1, 3, 3, 3],
            ["a", 374400, 2, 90, 40, 50],
            ["a", 381600, 2, 9080, 80, 9000],
        ],
    },
    "days": {
        "horizon": 0,
        "rolled": 345600,
        "buckets": [["a", 0, 1, 7, 7, 7], ["a", 86400, 2, 3, 1, 2], ["a", 259200, 1, 5, 5, 5]],
    },
}
OLD_AFTER_MIDNIGHT = {
    "version": 1,
    "raw": [["a", 82800, 5, 0], ["a", 82860, 6, 0], ["b", 79200, 1, 0]],
    "raw_horizon": 72000,
    "minutes": {
        "horizon": 50400,
        "rolled": 0,
        "buckets": [["a", 82800, 1, 5, 5, 5], ["a", 82860, 1, 6, 6, 6], ["b", 79200, 1, 1, 1, 1]],
    },
    "hours": {"horizon": 0, "rolled": 93600, "buckets": [["a", 82800, 1, 5, 5, 5]]},
    "days": {"horizon": 0, "rolled": 86400, "buckets": [["a", 0, 1, 5, 5, 5]]},
}


def everywhere(store, pattern="a"):
    return [list(store.query(pattern, 0, 9 * DAY, step).values()) for step in (MINUTE, HOUR, DAY)]


def test_late_point_and_correction_reach_every_tier():
    store = Store()
    store.write("a", 23 * HOUR, 9000)
    store.maintain(DAY + HOUR)
    everywhere(store, "*")
    store.write("a", 23 * HOUR + 1, 80)
    store.write("a", 23 * HOUR, 90, 1)
    assert everywhere(store, "*") == [[Stats(2, 170, 80, 90)]] * 3


def test_retraction_outlasts_redelivery_and_restart():
    store = Store()
    store.write("a", 5, 1)
    store.maintain(HOUR)
    store.write("a", 5, None, 2)
    store = Store.restore(store.snapshot())
    store.write("a", 5, 3, 1)
    assert everywhere(store) == [[], [], []]


def test_batches_follow_revisions_and_are_atomic():
    store = Store()
    store.maintain(7 * HOUR)
    store.import_lines("a 3600 5 2\na 3600 6 2\na 3600 7 1\n")
    with pytest.raises(TooLate):
        store.write_many([Point("a", 3601, 1), Point("a", 3599, 1)])
    assert everywhere(store) == [[Stats(1, 5, 5, 5)]] * 3


@pytest.mark.parametrize("restart", [False, True])
def test_correction_in_the_minute_cut_by_the_raw_horizon(restart):
    store = Store()
    store.write_many([Point("a", 5, 10), Point("a", 15, 20), Point("a", 40, 9000)])
    store.maintain(6 * HOUR + 10)
    store.maintain(6 * HOUR + 30)
    assert store.sizes()["raw"] == 1
    if restart:
        store = Store.restore(store.snapshot())
    with pytest.raises(TooLate):
        store.write("a", 29, 1)
    store.write("a", 40, 15, 1)
    assert everywhere(store) == [[Stats(3, 45, 10, 20)]] * 3


def test_retention_still_applies():
    store = Store()
    store.write_many([Point("a", 5, 10), Point("a", 6, None, 1)])
    store.maintain(5 * DAY)
    assert store.sizes() == {"raw": 0, "minutes": 0, "hours": 0, "days": 1}


def test_old_snapshot_gains_its_late_points():
    store = Store.restore(json.dumps(OLD_AFTER_MIDNIGHT))
    assert store.query("*", 0, DAY, DAY) == {0: Stats(3, 12, 1, 6)}


def test_old_snapshot_is_repaired_where_finer_data_is_complete():
    store = Store.restore(json.dumps(OLD_LONG_RUNNING))
    assert store.query("a", 4 * DAY + 5 * HOUR, 4 * DAY + 6 * HOUR, HOUR) == {4 * DAY + 5 * HOUR: Stats(1, 30, 30, 30)}
    assert everywhere(store, "gone") == [[], [], []]
    store.maintain(9 * DAY)
    assert store.query("*", 4 * DAY, 5 * DAY, DAY) == {4 * DAY: Stats(7, 320, 10, 90)}


def test_old_snapshot_keeps_what_only_the_rollups_know():
    store = Store.restore(json.dumps(OLD_LONG_RUNNING))
    assert store.query("a", 0, 2 * DAY, DAY) == {0: Stats(1, 7, 7, 7), DAY: Stats(2, 3, 1, 2)}
    hour = 4 * DAY + 2 * HOUR
    assert store.query("a", hour, hour + HOUR, HOUR) == {hour: Stats(2, 30, 10, 20)}
    minute = 4 * DAY + 8 * HOUR + 1800
    store.write("a", minute + 55, 60)
    assert store.query("a", minute, minute + MINUTE, MINUTE) == {minute: Stats(3, 150, 40, 60)}


def expected(points, pattern, step, now):
    kept = {MINUTE: 12 * HOUR, HOUR: 3 * DAY, DAY: 99 * DAY}[step]
    groups = {}
    for point in points.values():
        start = point.ts // step * step
        if point.value is not None and fnmatchcase(point.series, pattern) and start >= (now - kept) // step * step:
            groups.setdefault(start, []).append(point.value)
    return [(start, Stats(len(v), sum(v), min(v), max(v))) for start, v in sorted(groups.items())]


@pytest.mark.parametrize("seed", range(10))
def test_against_keeping_everything(seed):
    rng = random.Random(seed)
    store, points, now = Store(), {}, DAY + 5 * HOUR
    store.maintain(now)
    for _ in range(50):
        action = rng.random()
        if action < 0.25:
            now += rng.choice([0, 7, 7, 20, 20, 60, HOUR, 6 * HOUR, 17 * HOUR])
            store.maintain(now)
        elif action < 0.35:
            store = Store.restore(store.snapshot())
        else:
            batch = []
            for _ in range(rng.choice([1, 1, 5])):
                key = rng.choice(["a", "b"]), now - rng.choice([0, HOUR, 6 * HOUR, 6 * HOUR]) + rng.randrange(50)
                live = [known for known in points if known[1] >= now - 6 * HOUR]
                if live and rng.random() < 0.5:
                    key = rng.choice(live)
                point = Point(*key, None if rng.random() < 0.2 else rng.randrange(-50, 50), rng.randrange(5))
                batch.append(point)
                if key not in points or point.revision > points[key].revision:
                    points[key] = point
            if len(batch) == 1:
                store.write(*batch[0])
            else:
                store.write_many(batch)
        for step in (MINUTE, HOUR, DAY):
            for pattern in ("a", "*"):
                assert list(store.query(pattern, 0, 90 * DAY, step).items()) == expected(points, pattern, step, now)
