import json
import random
from contextlib import nullcontext, suppress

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


def test_a_string_is_not_an_id(backend):
    _, users, _ = seeded(backend)
    users.update(1, {"$set": {"team": 2}})
    assert users.history("1") == []
    for call in (users.get, users.delete):
        with pytest.raises(NotFound):
            call("1")


@pytest.mark.parametrize("step", range(1, 5))
def test_backend_write_fails_while_an_inner_block_is_undone(step):
    backend = StrictBackend()
    store, users, heard = seeded(backend)
    with suppress(OSError), store.transaction():
        with suppress(Abort, OSError), store.transaction():
            users.update(1, {"$set": {"login": "c"}})
            users.delete(2)
            backend.fail_in = step
            raise Abort
        backend.fail_in = None
    backend.fail_in = None
    assert heard == []
    assert_as_seeded(Store(backend))


def ranked(backend):
    items = Store(backend).collection("items")
    items.create_unique_index("rank", deferred=True)
    items.insert_many({"rank": rank} for rank in range(3))
    store = Store(backend)
    return store, store.collection("items")


def ranks(items):
    return {document["_id"]: document["rank"] for document in items.find()}


def test_deferred_index_is_checked_at_the_end_of_a_call(backend):
    _, items = ranked(backend)
    items.create_unique_index("rank")
    items.update_many({}, {"$inc": {"rank": 1}})
    for rank in (1, 2, 3):
        with pytest.raises(DuplicateKey):
            items.insert({"rank": rank})
    assert items.insert({"rank": 0}) == 4
    assert items.indexes() == ["rank"]


def test_ordinary_index_is_still_checked_on_the_spot(backend):
    store, users, _ = seeded(backend)
    users.create_unique_index("login", deferred=True)
    with store.transaction(), pytest.raises(DuplicateKey):
        users.update(1, {"$set": {"login": "b"}})
    assert_as_seeded(store)


def test_deferred_index_over_existing_duplicates(backend):
    store, users, _ = seeded(backend)
    with pytest.raises(DuplicateKey):
        users.create_unique_index("team", deferred=True)
    with store.transaction(), pytest.raises(Abort), store.transaction():
        users.create_unique_index("team", deferred=True)
        raise Abort
    assert users.indexes() == ["login"]
    with store.transaction():
        users.create_unique_index("team", deferred=True)
        users.delete(1)
    with pytest.raises(DuplicateKey):
        users.insert({"team": 1})


def test_single_writes_do_not_scan():
    backend, scans = StrictBackend(), []
    scan = backend.scan
    backend.scan = lambda table: scans.append(table) or scan(table)
    store, items = ranked(backend)
    scans.clear()
    with store.transaction():
        items.insert({"rank": 0})
        items.update(1, {"$set": {"rank": 1}})
        items.delete(2)
    assert scans == []


@pytest.mark.parametrize("seed", range(4))
def test_random_reordering(seed):
    rng, backend, heard = random.Random(seed), StrictBackend(), []
    store, items = ranked(backend)
    store.subscribe(heard.append)

    def work(model, depth):
        model = dict(model)
        for _ in range(rng.randint(1, 4)):
            action, rank = rng.randrange(5), rng.randrange(4)
            if action == 0 or not model:
                model[items.insert({"rank": rank})] = rank
            elif action == 1:
                items.delete(doc_id := rng.choice(sorted(model)))
                del model[doc_id]
            elif action == 2 and depth < 2:
                with suppress(Abort), store.transaction():
                    inner = work(model, depth + 1)
                    if rng.random() < 0.5:
                        raise Abort
                    model = inner
            else:
                items.update(doc_id := rng.choice(sorted(model)), {"$set": {"rank": rank}})
                model[doc_id] = rank
        return model

    model = ranks(items)
    for _ in range(25):
        wanted = None
        heard.clear()
        try:
            with store.transaction():
                wanted = work(model, 0)
        except DuplicateKey:
            assert wanted and len(set(wanted.values())) < len(wanted)
            assert heard == []
        else:
            assert len(set(wanted.values())) == len(wanted)
            model = wanted
        assert ranks(items) == {doc_id: items.get(doc_id)["rank"] for doc_id in model} == model
