import json
import random
from copy import deepcopy

import pytest
from fieldsync import Device, Hub, Link, LinkDown

GONE = object()


class Flaky(Link):
    """Runs `meanwhile` just before the first push, and can lose that push's request or reply."""

    def __init__(self, hub, lose=None, meanwhile=None):
        super().__init__(hub)
        self.lose, self.meanwhile = lose, meanwhile

    def push(self, *args, **kwargs):
        lose, meanwhile = self.lose, self.meanwhile
        self.lose = self.meanwhile = None
        if meanwhile:
            meanwhile()
        if lose == "request":
            raise LinkDown
        reply = super().push(*args, **kwargs)
        if lose == "reply":
            raise LinkDown
        return reply


def pair(**records):
    hub, a, b = Hub(page_size=2), Device("a"), Device("b")
    for record_id, fields in records.items():
        a.create(record_id, fields)
    sync(hub, a, b)
    return hub, a, b


def sync(hub, *devices):
    for device in devices:
        device.sync(Link(hub))


def fail(hub, device, lose):
    with pytest.raises(LinkDown):
        device.sync(Flaky(hub, lose))


def test_removed_fields_and_tags():
    hub, a, b = pair(r={"x": 1, "y": None, "z": 1, "tags": ["p", "q"]})
    a.unset("r", "x")
    a.unset("r", "z")
    a.untag("r", "p")
    b.unset("r", "y")
    b.update("r", {"z": None, "w": None, "tags": ["p", "s"]})
    sync(hub, a, b, a)
    assert a.records() == b.records() == {"r": {"w": None, "tags": ["s"]}}
    assert (a.conflicts(), b.conflicts()) == ([], [("r", "z")])


def test_an_empty_record_is_still_a_record():
    hub, a, b = pair(r={"x": 1})
    a.unset("r", "x")
    sync(hub, a, b, a)
    assert a.records() == b.records() == hub.records() == {"r": {}}


def test_purging_tombstones_made_in_another_order():
    hub, a, b = pair(r1={"x": 1}, r2={"x": 1})
    a.delete("r2")
    sync(hub, a, b)
    a.delete("r1")
    sync(hub, a)
    hub.purge()
    sync(hub, b)
    assert b.records() == hub.records() == {}


@pytest.mark.parametrize("purge", [False, True])
def test_a_deletion_between_pull_and_push(purge):
    hub, a, b = pair(r={"x": 1})
    a.delete("r")
    b.update("r", {"x": 2})

    def meanwhile():
        sync(hub, a)
        if purge:
            hub.purge()

    b.sync(Flaky(hub, meanwhile=meanwhile))
    assert b.records() == hub.records() == {}
    assert b.conflicts() == [("r", None)]


def test_an_edit_between_pull_and_push_is_not_skipped():
    hub, a, b = pair(r1={"x": 1}, r2={"x": 1})
    a.update("r1", {"x": 2})
    b.update("r2", {"x": 3})
    b.sync(Flaky(hub, meanwhile=lambda: sync(hub, a)))
    sync(hub, a, b)
    assert a.records() == b.records() == {"r1": {"x": 2}, "r2": {"x": 3}}


@pytest.mark.parametrize("again", [None, "request", "reply"])
@pytest.mark.parametrize("lose", ["request", "reply"])
def test_undoing_work_after_a_failed_push(lose, again):
    hub, a, b = pair(r={"x": 1})
    a.create("new", {"x": 1})
    a.update("r", {"x": 2, "y": 1, "tags": ["p"]})
    fail(hub, a, lose)
    a.unset("r", "y")
    a.delete("new")
    a.update("r", {"x": 1, "tags": ["q"]})
    if again:
        fail(hub, a, again)
    a = Device.restore(a.dump())
    sync(hub, a, b)
    assert a.records() == b.records() == {"r": {"x": 1, "tags": ["q"]}}
    assert a.conflicts() == []


def test_an_unacknowledged_record_deleted_and_purged():
    hub, a, b = pair()
    a.create("r", {"x": 1})
    fail(hub, a, "reply")
    sync(hub, b)
    b.delete("r")
    sync(hub, b)
    hub.purge()
    sync(hub, a)
    assert a.records() == hub.records() == {}
    assert a.conflicts() == []


def test_state_saved_by_the_current_release():
    hub, _, _ = pair(r1={"x": 1}, r2={"x": 1})
    bases = {"r1": {"rev": 1, "fields": {"x": 1}}, "r2": {"rev": 2, "fields": {"x": 1}}}
    records = {"r1": {"x": 2}, "r3": {"x": 3}}
    saved = {"device_id": "c", "cursor": 2, "sequence": 4, "records": records, "bases": bases, "conflicts": []}
    device = Device.restore(json.dumps(saved))
    sync(hub, device)
    assert device.records() == hub.records() == records


def merged(base, local, remote, conflicts):
    """The README's rules, over whole sets of records."""
    result = {k: v for k, v in {**local, **remote}.items() if k not in base}
    for key, old in base.items():
        if key in local and key not in remote and local[key] != old:
            conflicts.append((key, None))
        if key not in local or key not in remote:
            continue
        sides, record = (old, local[key], remote[key]), {}
        for name in "xy":
            was, ours, theirs = (side.get(name, GONE) for side in sides)
            if ours != was != theirs != ours:
                conflicts.append((key, name))
            record[name] = ours if theirs == was else theirs
        was, ours, theirs = (set(side.get("tags", [])) for side in sides)
        record["tags"] = sorted((theirs | (ours - was)) - (was - ours)) or GONE
        result[key] = {name: value for name, value in record.items() if value is not GONE}
    return result


@pytest.mark.parametrize("seed", range(15))
def test_against_the_readme(seed):
    rng, hub, truth = random.Random(seed), Hub(page_size=2), {}
    devices = [Device(name) for name in "abc"]
    bases, conflicts, unsure = [{}, {}, {}], [[], [], []], [False] * 3
    for step in range(150):
        n, roll = rng.randrange(3), rng.random()
        device, local = devices[n], devices[n].records()
        key = rng.choice(sorted(local)) if local else None
        if roll < 0.3:
            want = merged(bases[n], local, truth, conflicts[n])
            lose = None if unsure[n] or want == truth else rng.choice([None, "request", "reply", "reply"])
            if lose:
                fail(hub, device, lose)
            else:
                sync(hub, device)
                revision = hub.revision
                if rng.random() < 0.2:
                    sync(hub, device)
                assert hub.revision == revision
                assert sorted(device.conflicts(), key=str) == sorted(conflicts[n], key=str), step
            if lose != "request":
                truth = want
            bases[n], unsure[n] = deepcopy(truth), bool(lose)
            assert (device.records(), hub.records()) == (want, truth), step
        elif roll < 0.35:
            hub.purge()
        elif roll < 0.42:
            devices[n] = Device.restore(device.dump())
        elif key is None or (roll < 0.52 and len(local) < 3):
            device.create(f"r{step}", {"x": 1})
        elif roll < 0.57:
            device.delete(key)
        elif roll < 0.72:
            device.update(key, {rng.choice("xy"): rng.choice([None, 0, 1])})
        elif roll < 0.84:
            device.unset(key, rng.choice("xy"))
        else:
            rng.choice([device.tag, device.untag])(key, rng.choice("pq"))
