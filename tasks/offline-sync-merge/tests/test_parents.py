import contextlib

import pytest
from fieldsync import Device, Hub, Link, LinkDown

TREE = {"z": {"n": 0}, "m": {"parent": "z"}, "a": {"parent": "m"}}


class Hooked(Link):
    """Runs `action` before (or after) the nth pull or push."""

    def __init__(self, hub, kind, action, nth=1, after=False):
        super().__init__(hub)
        self.kind, self.action, self.left, self.after = kind, action, nth, after

    def call(self, kind, method, *args, **options):
        self.left -= kind == self.kind
        due = kind == self.kind and self.left == 0
        if due and not self.after:
            self.action()
        answer = method(*args, **options)
        if due and self.after:
            self.action()
        return answer

    def pull(self, *args, **options):
        return self.call("pull", super().pull, *args, **options)

    def push(self, *args, **options):
        return self.call("push", super().push, *args, **options)


def down():
    raise LinkDown


def whole(holder):
    records = holder.records()
    return all(fields["parent"] in records for fields in records.values() if "parent" in fields)


def interrupted(device, link):
    with contextlib.suppress(LinkDown):
        device.sync(link)
    assert whole(device)
    return Device.restore(device.dump())


def crew():
    hub, one, two = Hub(page_size=1), Device("one"), Device("two")
    for record_id, fields in TREE.items():
        one.create(record_id, fields)
    one.sync(Link(hub))
    two.sync(Link(hub))
    assert hub.records() == two.records() == TREE
    return hub, one, two


def test_a_deep_new_tree_goes_up_in_one_sync():
    hub, one, _ = crew()
    for depth in range(9, 0, -1):
        one.create(str(depth), {"parent": "a" if depth == 9 else str(depth + 1)})
    one.sync(Link(hub))
    assert hub.records() == one.records()
    assert len(hub.records()) == 12


@pytest.mark.parametrize("purge", [False, True])
@pytest.mark.parametrize("race", [False, True])
def test_work_under_a_deleted_record_is_lost(race, purge):
    hub, one, two = crew()
    two.update("a", {"n": 1})
    two.create("c", {"parent": "m"})
    two.create("b", {"parent": "c"})
    one.delete("z")
    assert one.records() == {}

    def delete():
        one.sync(Link(hub))
        if purge:
            hub.purge()

    if not race:
        delete()
    two = interrupted(two, Hooked(hub, "push", delete) if race else Link(hub))
    assert hub.records() == two.records() == {}
    assert sorted(two.conflicts()) == [("a", None), ("b", None), ("c", None)]
    assert one.conflicts() == []


def test_the_hub_deletes_what_the_deleter_never_saw():
    hub, one, two = crew()
    two.create("c", {"parent": "a"})
    two.create("b", {"parent": "c"})
    one.delete("z")
    one.sync(Hooked(hub, "push", lambda: two.sync(Link(hub))))
    assert hub.records() == one.records() == {}
    two.sync(Link(hub))
    assert two.records() == {}
    assert one.conflicts() == two.conflicts() == []


@pytest.mark.parametrize("nth", [2, 3])
def test_a_pull_that_stops_between_a_record_and_its_parent(nth):
    hub, one, _ = crew()
    for record_id in "mz":
        one.update(record_id, {"n": 1})
        one.sync(Link(hub))
    three = interrupted(Device("three"), Hooked(hub, "pull", down, nth))
    revision = hub.revision
    three.sync(Link(hub))
    assert three.records() == hub.records() == one.records()
    assert (hub.revision, three.conflicts()) == (revision, [])


@pytest.mark.parametrize("purge", [False, True])
@pytest.mark.parametrize("nth", [2, 3])
def test_a_pull_that_stops_among_the_tombstones(nth, purge):
    hub, one, two = crew()
    two.update("a", {"n": 1})
    two.create("b", {"parent": "a"})
    one.delete("z")
    one.sync(Link(hub))
    two = interrupted(two, Hooked(hub, "pull", down, nth))
    if purge:
        hub.purge()
    two.sync(Link(hub))
    assert hub.records() == two.records() == {}
    assert sorted(two.conflicts()) == [("a", None), ("b", None)]


@pytest.mark.parametrize("after", [False, True])
def test_the_deleter_is_not_shown_new_records_under_its_deletion(after):
    hub, one, two = crew()
    two.create("b", {"parent": "a"})
    two.sync(Link(hub))
    one.delete("m")
    one = interrupted(one, Hooked(hub, "push", down, after=after))
    assert whole(hub)
    assert list(one.records()) == ["z"]
    one.sync(Link(hub))
    assert hub.records() == one.records() == {"z": {"n": 0}}
    assert one.conflicts() == []


@pytest.mark.parametrize("arrived", [False, True])
def test_a_lost_reply_decides_whether_work_was_unsent(arrived):
    hub, one, two = crew()
    two.create("b", {"parent": "a"})
    two = interrupted(two, Hooked(hub, "push", down, after=arrived))
    one.delete("z")
    one.sync(Link(hub))
    hub.purge()
    two.sync(Link(hub))
    assert hub.records() == two.records() == {}
    assert two.conflicts() == ([] if arrived else [("b", None)])


def test_a_request_that_never_arrived_is_not_applied_later():
    hub, one, _ = crew()
    revision = hub.revision
    one.create("b", {"parent": "a"})
    one = interrupted(one, Hooked(hub, "push", down))
    one.delete("b")
    one.sync(Link(hub))
    assert (hub.revision, hub.records()) == (revision, TREE)
