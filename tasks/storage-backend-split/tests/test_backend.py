import json
from contextlib import nullcontext

import docshelf
import pytest
from docshelf import BadRequest, DuplicateKey, NotFound, Store, import_lines


class Abort(Exception):
    pass


class StrictBackend:
    """Offers the agreed interface and no more. Can be told to fail its nth write, or its next commit."""

    def __init__(self):
        self.rows, self.saved = {}, None
        self.reads = self.commits = 0
        self.fail_in, self.fail_commit = None, False

    def get(self, table, key):
        assert isinstance(table, str) and isinstance(key, str)
        self.reads += 1
        return json.loads(self.rows.get((table, key), "null"))

    def scan(self, table):
        self.reads += 1
        return [(key, json.loads(text)) for (name, key), text in sorted(self.rows.items())[::-1] if name == table]

    def put(self, table, key, value):
        self._writing(table, key)
        self.rows[table, key] = json.dumps(value)

    def delete(self, table, key):
        self._writing(table, key)
        self.rows.pop((table, key), None)

    def _writing(self, table, key):
        assert isinstance(table, str) and isinstance(key, str)
        assert self.saved is not None, "write outside a transaction"
        if self.fail_in is not None:
            self.fail_in -= 1
            if self.fail_in == 0:
                raise OSError("write failed")

    def begin(self):
        assert self.saved is None, "transactions do not nest"
        self.saved = dict(self.rows)

    def commit(self):
        assert self.saved is not None
        if self.fail_commit:
            self.fail_commit = False
            raise OSError("commit failed")
        self.saved = None
        self.commits += 1

    def rollback(self):
        assert self.saved is not None
        self.rows, self.saved = self.saved, None


def seeded(backend):
    store = Store(backend)
    users = store.collection("users")
    users.create_unique_index("login")
    users.insert_many([{"login": "a", "team": 1}, {"login": "b", "team": 1}])
    heard = []
    store.subscribe(lambda change: heard.append((change.kind, change.id)))
    return store, users, heard


def assert_as_seeded(store):
    """Checks what can be read, then the index entries and the next id by writing."""
    users = store.collection("users")
    expected = [{"_id": 1, "login": "a", "team": 1}, {"_id": 2, "login": "b", "team": 1}]
    assert users.find() == [users.get(1), users.get(2)] == expected
    with pytest.raises(NotFound):
        users.get(3)
    assert users.history(1) == users.history(2) == []
    assert users.indexes() == ["login"]
    assert store.collection_names() == ["users"]
    for login in "ab":
        with pytest.raises(DuplicateKey):
            users.insert({"login": login})
    assert users.insert({"login": "c", "team": 1}) == 3


@pytest.fixture(params=["memory", "strict"])
def backend(request):
    return docshelf.MemoryBackend() if request.param == "memory" else StrictBackend()


def test_memory_backend():
    backend = docshelf.MemoryBackend()
    assert (backend.get("t", "k"), backend.scan("t")) == (None, [])
    value = {"tags": []}
    backend.begin()
    backend.put("t", "k", value)
    backend.delete("t", "absent")
    backend.commit()
    for copy in (value, backend.get("t", "k"), backend.scan("t")[0][1]):
        copy["tags"].append(1)
    backend.begin()
    backend.put("t", "k", 1)
    backend.delete("t", "k")
    backend.put("t", "other", 2)
    assert backend.scan("t") == [("other", 2)]
    backend.rollback()
    assert backend.scan("t") == [("k", {"tags": []})]


def test_default_stores_are_separate():
    store = Store()
    with store.transaction():
        store.collection("users").insert({})
    assert Store().collection_names() == []


def test_reopening(backend):
    _, users, _ = seeded(backend)
    users.insert_many({"n": n} for n in range(10))
    users.update(1, {"$set": {"team": 2}})
    users.delete(12)
    store = Store(backend)
    assert store.collection_names() == ["users"]
    users = store.collection("users")
    assert [document["_id"] for document in users.find()] == list(range(1, 12))
    assert users.history(1) == [{"_id": 1, "login": "a", "team": 1}]
    assert users.history(12) == [{"_id": 12, "n": 9}]
    assert users.insert({}) == 13
    with pytest.raises(DuplicateKey):
        users.insert({"login": "b"})


@pytest.mark.parametrize("nested", [False, True])
def test_failed_block_leaves_no_trace(backend, nested):
    store, users, heard = seeded(backend)
    with store.transaction() if nested else nullcontext():
        with pytest.raises(Abort), store.transaction():
            users.update(1, {"$set": {"login": "x"}})
            with store.transaction():
                users.update(1, {"$set": {"login": "y"}})
                users.delete(2)
            users.create_unique_index("team")
            assert users.get(users.insert({"login": "c"}))["login"] == "c"
            assert users.get(1)["login"] == "y"
            store.collection("notes").insert({})
            raise Abort
        assert_as_seeded(store)
    assert heard == [("insert", 3)]


def test_outer_work_survives_a_failed_inner_block(backend):
    store, users, heard = seeded(backend)
    with store.transaction():
        users.update(1, {"$set": {"team": 2}})
        with pytest.raises(Abort), store.transaction():
            users.update(1, {"$set": {"team": 3}})
            raise Abort
        users.delete(2)
        assert heard == []
    assert heard == [("update", 1), ("delete", 2)]
    users = Store(backend).collection("users")
    assert users.find() == [{"_id": 1, "login": "a", "team": 2}]
    assert [version["team"] for version in users.history(1)] == [1]


def test_interrupt_rolls_back(backend):
    store, users, _ = seeded(backend)

    class Interrupt(BaseException):
        pass

    with pytest.raises(Interrupt), store.transaction():
        users.delete(1)
        raise Interrupt
    assert_as_seeded(store)


REFUSED = {
    "insert": lambda users: users.insert({"login": "a"}),
    "insert_many": lambda users: users.insert_many([{"login": "c"}, {"login": "a"}]),
    "update": lambda users: users.update(1, {"$set": {"login": "b"}}),
    "update_many": lambda users: users.update_many({}, {"$set": {"login": "c"}}),
    "index": lambda users: users.create_unique_index("team"),
    "import": lambda users: import_lines(users, ['{"login": "c"}', "", "{oops"]),
}


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize("call", REFUSED)
def test_refused_call_is_atomic(call, nested):
    store, users, heard = seeded(StrictBackend())
    with store.transaction() if nested else nullcontext():
        with pytest.raises(BadRequest if call == "import" else DuplicateKey):
            REFUSED[call](users)
        assert_as_seeded(store)
    assert heard == [("insert", 3)]


WRITES = {
    "insert": lambda users: users.insert({"login": "c"}),
    "update": lambda users: users.update(1, {"$set": {"login": "c"}}),
    "delete": lambda users: users.delete(2),
}


@pytest.mark.parametrize("call", WRITES)
def test_backend_write_fails_at_each_step(call):
    for step in range(1, 30):
        backend = StrictBackend()
        store, users, heard = seeded(backend)
        backend.fail_in = step
        try:
            WRITES[call](users)
        except OSError:
            assert heard == []
            assert_as_seeded(store)
        else:
            assert step > 1 and backend.fail_in > 0
            return
    pytest.fail("the call never succeeded")


def test_commit_fails():
    backend = StrictBackend()
    store, users, heard = seeded(backend)
    with pytest.raises(OSError), store.transaction():
        users.update(1, {"$set": {"login": "c"}})
        users.get(1)
        backend.fail_commit = True
    assert heard == []
    assert_as_seeded(store)


def test_one_commit_for_nested_blocks():
    backend = StrictBackend()
    store, users, _ = seeded(backend)
    before = backend.commits
    with store.transaction():
        with store.transaction():
            users.insert({})
        users.delete(1)
        assert backend.commits == before
    assert backend.commits == before + 1


def test_listeners_may_write_and_fail(backend):
    store, users, _ = seeded(backend)
    order = []

    def audit(change):
        if change.collection == "users":
            store.collection("audit").insert({"user": change.id})
            raise Abort

    store.subscribe(audit)
    store.subscribe(lambda change: order.append((change.collection, change.id)))
    users.insert_many([{}, {}])
    assert order == [("users", 3), ("users", 4), ("audit", 1), ("audit", 2)]
    assert [row["user"] for row in Store(backend).collection("audit").find()] == [3, 4]
    assert users.count() == 4


def test_reads_are_cached_and_copied():
    backend = StrictBackend()
    _, users, _ = seeded(backend)
    users.get(1)["login"] = "changed"
    reads = backend.reads
    assert users.get(1)["login"] == "a"
    assert backend.reads == reads
