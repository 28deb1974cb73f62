"""Callers are real threads, but only one runs at a time: each stops at every wait and driver call."""

import random
import threading
from unittest.mock import Mock

import pytest
from dbpool import Client, ConnectionLost, Pool, PoolClosed, PoolTimeout, Settings


class TimeLimit(BaseException):
    pass


class Actor(threading.Thread):
    def __init__(self, job):
        super().__init__(daemon=True)
        self.job, self.at, self.signal = job, "start", None
        self.result = self.error = self.answer = None
        self.admitted, self.waited = False, 0
        self.go, self.stopped = threading.Lock(), threading.Lock()
        self.go.acquire()
        self.stopped.acquire()
        self.start()
        self.sync()

    def run(self):
        try:
            self.result = self.job()
        except BaseException as error:
            self.error = error
        self.at = "done"
        self.stopped.release()

    def sync(self):
        assert self.stopped.acquire(timeout=5), "a caller blocked outside the runtime and the driver"

    def park(self, at):
        self.at = at
        self.admitted |= at in ("connect", "ping")
        self.stopped.release()
        self.go.acquire()
        if isinstance(self.answer, BaseException):
            raise self.answer
        return self.answer

    def step(self, answer=True):
        assert self.at != "done"
        self.answer = answer
        self.go.release()
        self.sync()

    @property
    def asleep(self):
        return self.at == "wait" and not self.signal.is_set()

    def finish(self):
        while self.at != "done" and not self.asleep:
            self.step()
        return self


class Signal(threading.Event):
    def wait(self, timeout=None):
        actor = threading.current_thread()
        actor.signal = self
        woken = actor.park("wait")
        if not woken:
            actor.waited += timeout
        return woken


class Conn:
    def __init__(self, world):
        self.world, self.closes = world, 0

    def ping(self):
        return threading.current_thread().park("ping")

    def close(self):
        self.closes += 1
        try:
            threading.current_thread().park("close")
        finally:
            self.world.live -= 1


class World:
    """Both the connector and the runtime."""

    def __init__(self, size):
        self.live = self.peak = self.time = 0
        self.conns, self.actors = [], []
        self.pool = Pool(self, Settings(max_size=size), self)

    def now(self):
        return self.time + getattr(threading.current_thread(), "waited", 0)

    def signal(self):
        return Signal()

    def connect(self):
        self.live += 1
        self.peak = max(self.peak, self.live)
        try:
            threading.current_thread().park("connect")
        except BaseException:
            self.live -= 1
            raise
        self.conns.append(Conn(self))
        return self.conns[-1]

    def do(self, job, *args):
        self.actors.append(Actor(lambda: job(*args)))
        return self.actors[-1]

    def ask(self):
        return self.do(self.pool.acquire)

    def hold(self):
        actor = self.ask().finish()
        assert actor.result is not None, (actor.at, actor.error)
        return actor.result

    def settle(self):
        while ready := [a for a in self.actors if a.at != "done" and not a.asleep]:
            ready[0].step()

    def fill_idle(self, count):
        for lease in [self.hold() for _ in range(count)]:
            self.do(lease.release).finish()


@pytest.mark.parametrize("broken", [False, True])
@pytest.mark.parametrize("how", ["timeout", "interrupt"])
@pytest.mark.parametrize("late", [False, True])
def test_a_waiter_that_gives_up_takes_nothing(broken, how, late):
    w = World(1)
    lease, first, second = w.hold(), w.ask(), w.ask()
    if late:
        w.do(lease.release, broken).finish()
    first.step(False if how == "timeout" else TimeLimit())
    w.do(lease.release, broken).finish()
    w.settle()
    if late and how == "timeout" and first.result:
        w.do(first.result.release)
        w.settle()
    else:
        assert isinstance(first.error, PoolTimeout if how == "timeout" else TimeLimit)
    assert second.result is not None
    assert (w.peak, w.pool.stats().size, w.pool.stats().waiting) == (1, 1, 0)


def test_connect_errors_go_to_one_caller_each():
    w = World(1)
    first, second, third = w.ask(), w.ask(), w.ask()
    first.step(ConnectionLost())
    assert not second.asleep
    second.step()
    second.step(TimeLimit())
    w.settle()
    assert isinstance(first.error, ConnectionLost)
    assert isinstance(second.error, TimeLimit)
    assert third.result is not None


@pytest.mark.parametrize("how", ["reap", "invalidate"])
def test_connections_being_closed_still_count(how):
    w = World(2)
    w.fill_idle(2)
    w.time += 700
    w.do(getattr(w.pool, how))
    callers = [w.ask().finish(), w.ask().finish()]
    w.settle()
    assert all(caller.result for caller in callers)
    assert w.peak == 2


@pytest.mark.parametrize("how", ["reap", "invalidate", "close"])
def test_an_interrupted_sweep_loses_no_connections(how):
    w = World(3)
    w.fill_idle(3)
    w.time += 700
    sweep = w.do(getattr(w.pool, how))
    sweep.step(TimeLimit())
    assert isinstance(sweep.finish().error, TimeLimit)
    if how == "close":
        assert w.live == 0
    else:
        for _ in range(3):
            w.hold()
        assert (w.live, w.peak) == (3, 3)


def test_an_interrupted_release_counts_as_the_release():
    w = World(1)
    lease = w.hold()
    w.do(lease.release, True).step(TimeLimit())
    w.do(lease.release).finish()
    assert (w.pool.stats().size, w.pool.stats().idle, lease.conn.closes) == (0, 0, 1)


def test_invalidate_covers_a_connection_being_opened():
    w = World(1)
    caller = w.ask()
    w.do(w.pool.invalidate).finish()
    w.do(caller.finish().result.release).finish()
    assert w.hold().conn is not w.conns[0]


def test_invalidate_covers_a_connection_being_pinged():
    w = World(1)
    w.fill_idle(1)
    caller = w.ask()
    w.do(w.pool.invalidate).finish()
    assert caller.finish().result.conn is not w.conns[0]


def test_growing_admits_waiters_in_order():
    w = World(1)
    w.hold()
    callers = [w.ask() for _ in range(3)]
    w.do(w.pool.resize, 3)
    w.settle()
    assert [bool(caller.result) for caller in callers] == [True, True, False]


@pytest.mark.parametrize("broken", [False, True])
def test_shrinking_holds_waiters_back(broken):
    w = World(3)
    leases = [w.hold() for _ in range(3)]
    first, second = w.ask(), w.ask()
    w.do(w.pool.resize, 1).finish()
    for lease in leases:
        assert first.asleep
        w.do(lease.release, broken)
        w.settle()
    assert first.result and second.asleep and w.live == 1


@pytest.mark.parametrize("broken", [False, True])
def test_closing_during_a_handoff(broken):
    w = World(1)
    lease, first, second = w.hold(), w.ask(), w.ask()
    w.do(lease.release, broken).finish()
    w.do(w.pool.close)
    w.settle()
    if first.result:
        w.do(first.result.release).finish()
    assert isinstance(second.error, PoolClosed)
    assert isinstance(w.ask().error, PoolClosed)
    assert (w.live, w.pool.stats().size) == (0, 0)


@pytest.mark.parametrize(
    ("body", "commit", "rollback", "raised", "kept"),
    [
        (None, None, None, None, 1),
        (KeyError, None, None, KeyError, 1),
        (KeyError, None, RuntimeError, KeyError, 0),
        (KeyError, None, TimeLimit, TimeLimit, 0),
        (None, ConnectionLost, ConnectionLost, ConnectionLost, 0),
        (TimeLimit, None, None, TimeLimit, 0),
        (None, TimeLimit, None, TimeLimit, 0),
    ],
)
def test_transactions_always_release(body, commit, rollback, raised, kept):
    conn = Mock(execute=Mock(side_effect=body), commit=Mock(side_effect=commit), rollback=Mock(side_effect=rollback))
    pool = Pool(Mock(connect=lambda: conn), Settings(max_size=1))
    seen = None
    try:
        with Client(pool).transaction() as tx:
            tx.execute("update")
    except BaseException as error:
        seen = type(error)
    assert seen is raised
    assert (pool.stats().size, pool.stats().idle, conn.close.call_count) == (kept, kept, 1 - kept)


@pytest.mark.parametrize("seed", range(12))
def test_random_schedules(seed):
    rng, w = random.Random(seed), World(2)
    callers, released = [], []
    for _ in range(80):
        held = [c for c in callers if c.result and c not in released]
        active = [a for a in w.actors if a.at != "done"]
        roll = rng.random()
        if roll < 0.04:
            w.do(w.pool.invalidate)
        elif roll < 0.25 and held:
            released.append(rng.choice(held))
            w.do(released[-1].result.release, rng.random() < 0.4)
        elif not active or (roll < 0.45 and len(active) < 5):
            callers.append(w.ask())
        else:
            actor = rng.choice(active)
            if rng.random() < 0.25:
                failure = False if actor.at == "wait" else ConnectionLost()
                actor.step(rng.choice([failure, failure, TimeLimit()]))
            elif not actor.asleep:
                actor.step()
        assert w.peak <= 2
        for index, caller in enumerate(callers):
            if caller.asleep and not caller.admitted:
                assert not any(later.admitted for later in callers[index + 1 :]), "overtaken"
            assert not (caller.asleep and caller.admitted), "sent back to wait"
    w.settle()
    while held := [c for c in callers if c.result and c not in released]:
        assert len({id(c.result.conn) for c in held}) == len(held)
        assert not any(c.result.conn.closes for c in held)
        assert len(held) == 2 or not any(c.asleep for c in callers)
        released.append(held[0])
        w.do(held[0].result.release)
        w.settle()
    assert all(a.at == "done" for a in w.actors)
    assert all(isinstance(a.error, PoolTimeout | ConnectionLost | TimeLimit | None) for a in w.actors)
    assert w.pool.stats().size == w.pool.stats().idle == w.live
    assert all(conn.closes <= 1 for conn in w.conns)
    assert w.hold().conn is not w.hold().conn
