import json
import random
import struct
from zlib import crc32

import pytest
from shelflog import Change, Corrupt, Store, backup, check


def record(*changes):
    body = b""
    for key, value, expiry in changes:
        kind = 0 if value is None else 1 if expiry is None else 2
        body += bytes([kind, len(key.encode())]) + key.encode()
        if kind == 2:
            body += struct.pack(">Q", expiry)
        if kind:
            body += struct.pack(">I", len(value)) + value
    size = struct.pack(">I", len(body))
    return size + struct.pack(">II", crc32(size), crc32(body)) + body


def old_segment(path, number, version, pairs, hint=False):
    data, rows = b"SHLF" + bytes([version]), []
    for key, value in pairs:
        if version == 1:
            raw = json.dumps([key, None if value is None else value.hex()]).encode() + b"\n"
        else:
            raw = struct.pack(">BBI", value is not None, len(key), len(value or b"")) + key.encode() + (value or b"")
            raw = struct.pack(">I", crc32(raw)) + raw
        rows.append([key, len(data), len(raw), value is None])
        data += raw
    file = path / f"{number:06}.seg"
    file.write_bytes(data)
    if hint:
        file.with_suffix(".hint").write_text(json.dumps({"size": len(data), "rows": rows}))
    return file


def contents(store):
    keys = store.keys()
    assert len(store) == len(keys)
    return {key: (store.get(key), store.expiry(key)) for key in keys}


def files(path):
    return [file.read_bytes() for file in sorted(path.glob("*.seg"))]


def flip(file, at):
    data = bytearray(file.read_bytes())
    data[at] ^= 0x40
    file.write_bytes(data)


def test_bytes_written(tmp_path):
    batch = [("é", b"", None), ("b", b"x", 0), ("c", None, None), ("é", b"y", 2**64 - 1)]
    store = Store(tmp_path, clock=lambda: 0)
    store.write(Change(*change) for change in batch)
    store.write(iter([]))
    assert files(tmp_path) == [b"SHLF\3" + record(*batch)]
    assert contents(store) == {"é": (b"y", 2**64 - 1)}


@pytest.mark.parametrize("bad", [("", b"x"), ("k", "x"), ("k", b"x", -1), ("k", b"x", 2**64), ("k", None, 0)])
def test_bad_batch(tmp_path, bad):
    store = Store(tmp_path)
    with pytest.raises(ValueError):
        store.write([Change("a", b"1"), Change(*bad)])
    assert contents(store) == contents(Store(tmp_path)) == {}


@pytest.mark.parametrize("version", [1, 2])
def test_torn_old_segment(tmp_path, version):
    file = old_segment(tmp_path, 1, version, [("a", b"1")])
    whole = file.read_bytes()
    file.write_bytes(whole + whole[5:-2])
    Store(tmp_path).put("b", b"2")
    assert files(tmp_path) == [whole, b"SHLF\3" + record(("b", b"2", None))]
    store = Store(tmp_path)
    store.compact([1])
    assert files(tmp_path)[0] == b"SHLF\3" + record(("a", b"1", None))
    assert contents(store) == {"a": (b"1", None), "b": (b"2", None)}


@pytest.mark.parametrize("call", ["rename", "delete_prefix"])
def test_power_cut_at_every_byte(tmp_path, call):
    old_segment(tmp_path, 1, 2, [("k1", b"1"), ("k2", b"2")])
    store = Store(tmp_path)
    before = contents(store)
    if call == "rename":
        store.rename("k1", "k2")
    else:
        assert store.delete_prefix("k") == 2
    file = tmp_path / "000002.seg"
    data = file.read_bytes()
    for size in range(len(data)):
        file.write_bytes(data[:size])
        assert check.inspect(tmp_path).torn == (size != 5)
        assert contents(Store(tmp_path)) == before


@pytest.mark.parametrize("at", [5, 8, 10, 14, -1])
def test_damage_is_not_a_torn_write(tmp_path, at):
    file = tmp_path / "000001.seg"
    file.write_bytes(b"SHLF\3" + record(("a", b"1", None)))
    flip(file, at)
    before = files(tmp_path)
    with pytest.raises(Corrupt):
        Store(tmp_path)
    assert check.inspect(tmp_path).corrupt == [1]
    assert files(tmp_path) == before


def test_old_and_new_hints_are_used(tmp_path):
    old_segment(tmp_path, 1, 2, [("a", b"1")], hint=True)
    old_segment(tmp_path, 2, 2, [("b", b"2")])
    store = Store(tmp_path, segment_size=6, clock=lambda: 0)
    store.put("c", b"3", 5)
    store.put("d", b"4")
    flip(tmp_path / "000001.seg", -1)
    flip(tmp_path / "000003.seg", -1)
    assert Store(tmp_path, clock=lambda: 5).keys() == ["a", "b", "d"]
    for key in "ac":
        with pytest.raises(Corrupt):
            Store(tmp_path, clock=lambda: 4).get(key)


def test_expired_put_hides_older_values(tmp_path):
    old_segment(tmp_path, 1, 1, [("a", b"old")])
    store = Store(tmp_path, segment_size=6, clock=lambda: 10)
    store.write([Change("a", b"secret", 10), Change("b", b"secret"), Change("b", b"kept")])
    store.put("c", b"")
    store.compact([2])
    assert b"secret" not in b"".join(files(tmp_path))
    assert contents(Store(tmp_path, clock=lambda: 10)) == {"b": (b"kept", None), "c": (b"", None)}
    with pytest.raises(KeyError):
        store.expiry("a")
    with pytest.raises(KeyError):
        store.rename("a", "z")


def test_failed_append(tmp_path):
    full = []

    def append(path, data):
        with open(path, "ab") as file:
            file.write(data[:-1] if full else data)
        if full:
            raise OSError("full")

    store = Store(tmp_path, append=append)
    store.put("a", b"1")
    full.append(True)
    with pytest.raises(OSError):
        store.write([Change("a", None), Change("b", b"2")])
    full.clear()
    store.put("c", b"3")
    assert contents(store) == contents(Store(tmp_path)) == {"a": (b"1", None), "c": (b"3", None)}


@pytest.mark.parametrize("steps", range(1, 8))
def test_key_expires_during_a_call(tmp_path, steps):
    ticks = []

    def clock():
        return ticks.pop(0) if len(ticks) > 1 else ticks[0]

    ticks[:] = [0]
    store = Store(tmp_path / "s", clock=clock)
    store.put("a", b"1", 5)
    ticks[:] = [0] * steps + [5]
    copy = backup.copy(store, tmp_path / "copy")
    ticks[:] = [5]
    assert contents(copy) == {}


@pytest.mark.parametrize("seed", range(5))
def test_random_histories(tmp_path, seed):
    rng, now, path = random.Random(seed), 0, tmp_path / "store"

    def clock():
        return now

    path.mkdir()
    old_segment(path, 1, 1, [("a", b"1"), ("b", b"1"), ("c", b"1")], hint=True)
    old_segment(path, 2, 2, [("b", None), ("d", b"")])
    model = {"a": (b"1", None), "c": (b"1", None), "d": (b"", None)}
    store = Store(path, segment_size=50, clock=clock)
    for step in range(45):
        key, other, action = rng.choice("abcdef"), rng.choice("abcdef"), rng.randrange(7)
        if action < 3:
            batch = []
            for n in range(rng.randint(1, 4)):
                name, value = rng.choice([key, other]), rng.choice([None, b"", b"%d.%d" % (step, n)])
                expiry = None if value is None else rng.choice([None, now + rng.randrange(9)])
                batch.append(Change(name, value, expiry))
                model[name] = (value, expiry)
            store.write(batch)
        elif action == 3 and key in model:
            store.rename(key, other)
            model[other] = model.pop(key)
        elif action == 4:
            assert store.delete(key) == (model.pop(key, None) is not None)
        elif action == 5:
            store.compact([n for n in store.sealed() if rng.random() < 0.4])
        else:
            store = Store(path, segment_size=50, clock=clock)
        now += rng.randrange(2)
        model = {k: (v, e) for k, (v, e) in model.items() if v is not None and (e is None or e > now)}
        assert contents(store) == model
    assert check.inspect(path, clock).keys == len(model)
    assert contents(backup.copy(store, tmp_path / "copy")) == model
    store.compact()
    assert {data[4] for data in files(path)} == {3}
    assert contents(store) == contents(Store(path, clock=clock)) == model


def lay_out(path, *batches):
    """A segment for each batch, and an empty newest one."""
    for number, batch in enumerate([*batches, []], 1):
        (path / f"{number:06}.seg").write_bytes(b"SHLF\3" + (record(*batch) if batch else b""))


PUT, GONE, EXPIRED, EXPIRING = ("a", b"1", None), ("a", None, None), ("a", b"2", 10), ("a", b"3", 11)


@pytest.mark.parametrize("last", [GONE, EXPIRED], ids=["deleted", "expired"])
@pytest.mark.parametrize(
    ("earlier", "needed"),
    [
        ([[("b", b"1", None)]], False),
        ([[PUT]], True),
        ([[EXPIRING]], True),
        ([[EXPIRED]], False),
        ([[PUT, GONE]], False),
        ([[PUT], [GONE]], False),
        ([[PUT], [EXPIRED]], False),
        ([[GONE], [PUT], [("b", None, None)]], True),
    ],
)
def test_only_needed_deletions_are_kept(tmp_path, earlier, needed, last):
    lay_out(tmp_path, *earlier, [PUT, last])
    store, number = Store(tmp_path, clock=lambda: 10), len(earlier) + 1
    store.compact([number])
    file = tmp_path / f"{number:06}.seg"
    assert (file.read_bytes() if file.exists() else None) == (b"SHLF\3" + record(GONE) if needed else None)
    assert "a" not in store and "a" not in Store(tmp_path, clock=lambda: 10)


@pytest.mark.parametrize("middle", [GONE, EXPIRED], ids=["deleted", "expired"])
@pytest.mark.parametrize("calls", [[[3], [2]], [[2], [3]], [[3, 2]]])
def test_the_last_deletion_standing_is_kept(tmp_path, middle, calls):
    lay_out(tmp_path, [PUT], [middle], [GONE])
    store = Store(tmp_path, clock=lambda: 10)
    for ids in calls:
        store.compact(ids)
        assert contents(store) == contents(Store(tmp_path, clock=lambda: 10)) == {}
    assert store.sealed() == [1, 2 if calls[0] == [3] else 3]
    store.compact(store.sealed())
    assert files(tmp_path) == [b"SHLF\3"]


def test_compaction_relies_on_the_hints_of_other_segments(tmp_path):
    file = old_segment(tmp_path, 1, 2, [("a", b"1"), ("b", b"1")], hint=True)
    old_segment(tmp_path, 2, 1, [("a", None), ("c", None)])
    old_segment(tmp_path, 3, 2, [])
    flip(file, -1)
    Store(tmp_path).compact([2])
    assert files(tmp_path)[1] == b"SHLF\3" + record(GONE)
