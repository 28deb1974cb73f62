import asyncio
import functools
import random
from types import SimpleNamespace

import pytest
from shopdata import Catalog, Loader, NotFound, Options


def on_loop(test):
    @functools.wraps(test)
    def run(**kwargs):
        with asyncio.Runner() as runner:
            task = runner.get_loop().create_task(test(**kwargs))
            runner.get_loop().run_until_complete(task)

    return run


async def turns(count=16):
    for _ in range(count):
        await asyncio.sleep(0)


async def start(coroutine):
    task = asyncio.create_task(coroutine)
    await turns()
    return task


def outcome(task):
    if not task.done():
        return "waiting"
    if task.cancelled():
        return "cancelled"
    return type(task.exception()) if task.exception() else task.result()


class Backend:
    def __init__(self, wind_down=0):
        self.calls, self.wind_down = [], wind_down
        self.running = self.peak = 0

    async def fetch(self, keys):
        call = SimpleNamespace(keys=list(keys), reply=asyncio.get_running_loop().create_future())
        self.calls.append(call)
        self.running += 1
        self.peak = max(self.peak, self.running)
        try:
            return await call.reply
        except asyncio.CancelledError:
            await turns(self.wind_down)
            raise
        finally:
            self.running -= 1

    async def answer_all(self):
        await turns()
        while waiting := [call for call in self.calls if not call.reply.done()]:
            waiting[0].reply.set_result(dict.fromkeys(waiting[0].keys, self.calls.index(waiting[0])))
            await turns()


@pytest.mark.parametrize("gap", range(4))
@pytest.mark.parametrize("delay", range(1, 6))
@on_loop
async def test_a_new_caller_just_after_the_last_one_left(delay, gap):
    backend = Backend(wind_down=5)
    loader = Loader(backend.fetch, Options(max_fetches=1))
    first = asyncio.create_task(loader.load("a"))
    await turns(delay)
    first.cancel()
    await turns(gap)
    second = await start(loader.load("a"))
    await backend.answer_all()
    assert outcome(first) == "cancelled"
    assert outcome(second) == len(backend.calls) - 1
    assert backend.peak == 1


@pytest.mark.parametrize("delay", range(1, 6))
@on_loop
async def test_invalidation_around_the_start_of_a_fetch(delay):
    backend = Backend()
    loader = Loader(backend.fetch)
    first = asyncio.create_task(loader.load("a"))
    await turns(delay)
    started = len(backend.calls)
    loader.invalidate("a")
    second = await start(loader.load("a"))
    await backend.answer_all()
    assert (outcome(first), outcome(second)) == (0, started)
    assert outcome(await start(loader.load("a"))) == started


@pytest.mark.parametrize("how", ["cancel", "missing", "error"])
@on_loop
async def test_load_many_stops_waiting(how):
    backend = Backend()
    loader = Loader(backend.fetch, Options(max_batch=1, max_fetches=3))
    many = await start(loader.load_many("abc"))
    other = await start(loader.load("c"))
    if how == "cancel":
        many.cancel()
    elif how == "missing":
        backend.calls[0].reply.set_result({})
    else:
        backend.calls[0].reply.set_exception(OSError())
    await turns()
    assert outcome(many) == {"cancel": "cancelled", "missing": NotFound, "error": OSError}[how]
    assert backend.calls[1].reply.cancelled()
    await backend.answer_all()
    assert outcome(other) == 2


@on_loop
async def test_a_fetch_winding_down_is_left_to_finish():
    backend = Backend(wind_down=40)
    loader = Loader(backend.fetch, Options(max_fetches=1))
    many = await start(loader.load_many("ab"))
    many.cancel()
    await turns(6)
    later = await start(loader.load("a"))
    await turns(40)
    await backend.answer_all()
    assert (outcome(later), backend.peak) == (1, 1)


class Database:
    """Writes commit at once, or with `late` when they end; the test decides how each one ends."""

    def __init__(self, late=False):
        self.cents, self.replies, self.late, self.reads = 100, [], late, []

    async def read(self, keys):
        self.reads += keys
        return {key: {"cents": self.cents} for key in keys}

    async def write_price(self, key, cents):
        if not self.late:
            self.cents = cents
        self.replies.append(asyncio.get_running_loop().create_future())
        try:
            await self.replies[-1]
        finally:
            if self.late:
                self.cents = cents
        return {"cents": cents}

    async def reprice_shop(self, shop, percent):
        await self.write_price(None, self.cents * (100 + percent) // 100)


@pytest.mark.parametrize("end", ["ok", "error", "cancel"])
@pytest.mark.parametrize("bulk", [False, True])
@on_loop
async def test_reads_after_a_write(bulk, end):
    database = Database(late=True)
    catalog = Catalog(database)
    await start(catalog.product("s2", "p"))
    write = await start(catalog.reprice_shop("s1", 50) if bulk else catalog.set_price("s1", "p", 150))
    await start(catalog.product("s1", "p"))
    if end == "ok":
        database.replies[0].set_result(None)
    elif end == "error":
        database.replies[0].set_exception(OSError())
    else:
        write.cancel()
    await turns()
    assert outcome(write) == {"ok": None if bulk else {"cents": 150}, "error": OSError, "cancel": "cancelled"}[end]
    assert outcome(await start(catalog.product("s1", "p"))) == {"cents": database.cents}
    await start(catalog.product("s2", "p"))
    assert database.reads.count(("s2", "p")) == 1


@pytest.mark.parametrize("bulk", [False, True])
@on_loop
async def test_write_replies_out_of_order(bulk):
    database = Database()
    catalog = Catalog(database)
    writes = [await start(catalog.set_price("s1", "p", 200))]
    writes.append(await start(catalog.reprice_shop("s1", 50) if bulk else catalog.set_price("s1", "p", 300)))
    while waiting := [reply for reply in database.replies if not reply.done()]:
        waiting[-1].set_result(None)
        await turns()
    assert all(write.done() for write in writes)
    assert outcome(await start(catalog.product("s1", "p"))) == {"cents": 300}


@pytest.mark.parametrize("seed", range(10))
@on_loop
async def test_against_the_readme(seed):
    rng, backend = random.Random(seed), Backend()
    loader = Loader(backend.fetch, Options(max_batch=2, max_fetches=2), clock=lambda: 0)
    cache, queue, fetches, expected = {}, {}, [], {}
    for step in range(90):
        key, roll = rng.choice("abcde"), rng.random()
        running = [f for f in fetches if f.state == "running"]
        waiting = [task for task, state in expected.items() if state == "waiting"]
        if roll < 0.45:
            task = asyncio.create_task(loader.load(key))
            expected[task] = cache.get(key, "waiting")
            if key not in cache:
                shared = [f.callers for f in running if key in f.fresh]
                (shared[0] if shared else queue).setdefault(key, []).append(task)
        elif roll < 0.6 and waiting:
            task = rng.choice(waiting)
            task.cancel()
            expected[task] = "cancelled"
        elif roll < 0.78 and running:
            fetch = rng.choice(running)
            fetch.state, reply = "ended", backend.calls[fetch.index].reply
            answers = {k: NotFound if rng.random() < 0.2 else (k, step) for k in fetch.callers}
            if rng.random() < 0.25:
                reply.set_exception(OSError())
                answers = dict.fromkeys(answers, OSError)
            else:
                reply.set_result({k: v for k, v in answers.items() if v is not NotFound})
                cache.update({k: answers[k] for k in fetch.fresh})
            for k, tasks in fetch.callers.items():
                expected.update({task: answers[k] for task in tasks if task in waiting})
        else:
            how = rng.choice(["invalidate", "invalidate", "prime", "where", "clear"])
            keys = {"where": key + "a", "clear": "abcde"}.get(how, key)
            cache = {k: v for k, v in cache.items() if k not in keys}
            for fetch in running:
                fetch.fresh -= set(keys)
            if how == "prime":
                cache[key] = step
                loader.prime(key, step)
            elif how == "where":
                loader.invalidate_where(keys.__contains__)
            elif how == "clear":
                loader.clear()
            else:
                loader.invalidate(key)
        queue = {k: tasks for k, tasks in queue.items() if any(expected[t] == "waiting" for t in tasks)}
        for fetch in running:
            wanted = any(expected[t] == "waiting" for tasks in fetch.callers.values() for t in tasks)
            if fetch.state == "running" and not wanted:
                fetch.state = "cancelled"
        while queue and sum(f.state == "running" for f in fetches) < 2:
            callers = {k: queue.pop(k) for k in list(queue)[:2]}
            fetches.append(SimpleNamespace(index=len(fetches), callers=callers, fresh=set(callers), state="running"))
        await turns(12)
        seen = [(call.keys, call.reply.cancelled()) for call in backend.calls]
        assert seen == [(list(f.callers), f.state == "cancelled") for f in fetches], step
        assert [outcome(task) for task in expected] == list(expected.values()), step
