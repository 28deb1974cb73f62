import importlib
import random
from contextlib import suppress
from pathlib import Path

import pytest
import timesheets
from timesheets import App, Store

TREE = {"top": None, "mid": "top", "leaf": "mid", "side": "top", "solo": None}
HEADER = "tenant;project;amount"


def ctx(tenant, actor="u1"):
    return timesheets.TenantContext(tenant, actor)


class World:
    def __init__(self, spool=()):
        self.store, self.sent, self.down = Store(), [], set()
        self.app = App(self.store, list(spool), self.send)
        for tenant, partner in TREE.items():
            self.app.add_tenant(tenant, partner)

    def send(self, tenant, subject, lines):
        if tenant in self.down:
            raise OSError("mail is down")
        self.sent.append((tenant, subject, list(lines)))

    def run(self):
        self.sent.clear()
        assert self.app.run_jobs() == len(self.sent)
        return [(tenant, subject.split()[-1]) for tenant, subject, _ in self.sent]


def test_interface():
    context = ctx("top")
    assert (context.tenant_id, context.actor) == ("top", "u1")
    with pytest.raises((AttributeError, TypeError)):
        context.tenant_id = "mid"
    modules = [timesheets]
    with suppress(ModuleNotFoundError):
        modules.append(importlib.import_module("timesheets.context"))
    for name in ("activate", "acting_as", "current_tenant", "current_actor"):
        assert not any(hasattr(module, name) for module in modules)


def test_line_endings():
    root = Path(timesheets.__file__).parent
    for name in ("app", "cache", "entries", "exports", "jobs", "settings"):
        data = (root / f"{name}.py").read_bytes()
        assert data.count(b"\n") == data.count(b"\r\n") == data.count(b"\r"), name
    for name in ("__init__", "audit", "handlers", "periods", "store"):
        assert b"\r" not in (root / f"{name}.py").read_bytes(), name


def test_cache_survives_unrelated_tenants():
    w = World()
    w.app.log_time(ctx("leaf"), "p", 2)
    assert (w.app.summary(ctx("mid")), w.app.setting(ctx("mid"), "rate")) == ({"p": 200}, 100)
    for other in ("solo", "side"):
        w.app.configure(ctx(other), "rate", 7)
        w.app.log_time(ctx(other), "q", 1)
        w.app.summary(ctx(other))
    before = w.store.reads
    assert (w.app.summary(ctx("mid", "u2")), w.app.setting(ctx("mid", "u2"), "rate")) == ({"p": 200}, 100)
    assert w.store.reads == before


def test_interleaved_exports():
    w = World()
    w.app.configure(ctx("mid"), "decimal", ",")
    w.app.configure(ctx("leaf"), "rate", 3)
    for tenant in ("mid", "leaf"):
        w.app.log_time(ctx(tenant), "p", 1)
    assert list(zip(w.app.export(ctx("top")), w.app.export(ctx("mid")), strict=True)) == [
        (HEADER, HEADER),
        ("mid;p;1.00", "mid;p;1,00"),
        ("leaf;p;0.03", "leaf;p;0,03"),
    ]


def test_old_spool_retries_and_audit():
    w = World(['leaf/statement "q1"', 'solo/review "a b"'])
    w.app.log_time(ctx("leaf"), "p", 1)
    w.app.close_period(ctx("mid", "u9"), "q1")
    w.down.add("leaf")
    assert w.run() == [("solo", "b"), ("mid", "q1")]
    w.down.clear()
    w.run()
    assert w.sent == [("leaf", "Statement q1", [HEADER, "leaf;p;1.00"])]
    assert w.app.audit_log(ctx("leaf")) == [("u1", "log p"), ("u9", "close q1"), ("system", "statement q1")]


def test_batch_belongs_to_the_calling_tenant():
    w = World()
    with w.app.batch(ctx("mid")):
        w.app.close_period(ctx("mid", "u2"), "q1")
        w.app.log_time(ctx("leaf"), "own", 600)
        w.app.close_period(ctx("top"), "q2")
        assert w.run() == [("leaf", "own"), ("top", "q2"), ("mid", "q2"), ("leaf", "q2"), ("side", "q2")]
    assert w.run() == [("mid", "q1"), ("leaf", "q1")]


def test_overlapping_batches_of_one_tenant():
    w = World()
    first, second, third = (w.app.batch(ctx("solo", actor)) for actor in ("u1", "u2", "u3"))
    first.__enter__()
    w.app.close_period(ctx("solo"), "kept")
    second.__enter__()
    w.app.close_period(ctx("solo"), "a")
    w.app.close_period(ctx("solo"), "b")
    third.__enter__()
    first.__exit__(None, None, None)
    assert not second.__exit__(ValueError, ValueError(), None)
    w.app.close_period(ctx("solo"), "c")
    assert w.run() == []
    assert not third.__exit__(ValueError, ValueError(), None)
    assert w.run() == [("solo", "kept")]


@pytest.mark.parametrize("seed", range(3))
def test_answers_are_never_stale(seed):
    rng, w = random.Random(seed), World()
    rates, minutes = {}, dict.fromkeys(TREE, 0)

    def rate(tenant):
        return 100 if tenant is None else rates.get(tenant) or rate(TREE[tenant])

    def total(tenant):
        return minutes[tenant] * rate(tenant) + sum(total(c) for c in TREE if TREE[c] == tenant)

    for _ in range(150):
        tenant, n = rng.choice(list(TREE)), rng.randint(1, 50)
        if rng.random() < 0.3 and tenant != list(TREE)[seed + 1]:
            w.app.configure(ctx(tenant), "rate", n)
            rates[tenant] = n
        else:
            w.app.log_time(ctx(tenant), "p", n)
            minutes[tenant] += n
        for tenant in rng.sample(list(TREE), 2):
            assert w.app.summary(ctx(tenant)).pop("p", 0) == total(tenant)
            assert w.app.setting(ctx(tenant), "rate") == rate(tenant)
