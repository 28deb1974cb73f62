import asyncio
import random

import pytest
from bundler import Entry, Exporter, Report
from bundler.errors import BadManifest, NotFound, Transient


async def settle():
    for _ in range(50):
        await asyncio.sleep(0)


def entry(name, optional=False):
    return Entry(name, f"https://example.com/{name}", optional)


class Driver:
    """Calls that stay pending until the test answers them."""

    def __init__(self):
        self.calls = []
        self.waiting = []
        self.interrupted = []

    async def hold(self, name):
        call = (name, asyncio.get_running_loop().create_future())
        self.calls.append(name)
        self.waiting.append(call)
        try:
            return await call[1]
        except asyncio.CancelledError:
            self.interrupted.append(name)
            raise
        finally:
            self.waiting.remove(call)

    @property
    def pending(self):
        return [name for name, _ in self.waiting]

    async def answer(self, name, error=None):
        future = next(f for n, f in self.waiting if n == name)
        if error:
            future.set_exception(error)
        else:
            future.set_result(str(name).encode())
        await settle()


class Client(Driver):
    slow_close = False

    async def get(self, url):
        name = url.rsplit("/", 1)[1]
        try:
            return await self.hold(name)
        except asyncio.CancelledError:
            if self.slow_close:
                await self.hold(f"closing {name}")
            raise


class Archive(Driver):
    def __init__(self, held):
        super().__init__()
        self.held = held

    async def step(self, name):
        assert not self.waiting
        if name in self.held:
            await self.hold(name)
        else:
            self.calls.append(name)

    async def open(self):
        await self.step("open")

    async def write(self, name, data):
        assert data == name.encode()
        await self.step(name)

    async def commit(self):
        await self.step("commit")

    async def abort(self):
        await self.step("abort")


class Rig:
    def __init__(self, **limits):
        self.client, self.timer = Client(), Driver()
        self.exporter = Exporter(self.client, self.timer.hold, **{"per_host": 9, **limits})

    async def start(self, entries, held=()):
        archive = Archive(held)
        entries = map(entry, entries) if isinstance(entries, str) else entries
        task = asyncio.create_task(self.exporter.export(entries, archive))
        await settle()
        return task, archive


async def cancel(task):
    task.cancel()
    await settle()


def scenario(test):
    def run():
        loop = asyncio.new_event_loop()
        try:
            loop.run_until_complete(test())
            assert not asyncio.all_tasks(loop)
        finally:
            loop.close()

    return run


@scenario
async def test_order_and_window():
    rig, taken = Rig(window=2), []

    def manifest():
        for name in "abcd":
            taken.append(name)
            yield entry(name, optional=True)

    task, archive = await rig.start(manifest(), ["open", "a"])
    assert rig.client.calls == []
    await archive.answer("open")
    await rig.client.answer("b", NotFound())
    await rig.client.answer("a")
    assert taken == ["a", "b"]
    await archive.answer("a")
    await rig.client.answer("d")
    await rig.client.answer("c")
    assert task.result() == Report(["a", "c", "d"], ["b"], 3)
    assert archive.calls == ["open", "a", "c", "d", "commit"]


@scenario
async def test_hosts_and_retries():
    rig, error = Rig(per_host=1), Transient()
    first, _ = await rig.start("ab")
    second, _ = await rig.start([entry("c"), Entry("x", "https://cdn.example.com/x")])
    assert rig.client.pending == ["a", "x"]
    await rig.client.answer("x")
    await rig.client.answer("a", Transient())
    await rig.timer.answer(1)
    for name in "bc":
        assert rig.client.pending == [name]
        await rig.client.answer(name)
    await rig.client.answer("a", Transient())
    await rig.timer.answer(5)
    await rig.client.answer("a", error)
    assert first.exception() is error
    assert second.result().written == ["c", "x"]


@scenario
async def test_shared_download_outlives_its_first_export():
    rig = Rig()
    first, _ = await rig.start("ab")
    second, _ = await rig.start("aa", ["commit"])
    third, archive = await rig.start("a", ["commit"])
    await cancel(first)
    await cancel(second)
    assert first.cancelled() and second.cancelled()
    assert rig.client.pending == ["a"]
    await rig.client.answer("a")
    fourth, _ = await rig.start("a")
    assert rig.client.calls == ["a", "b", "a"]
    await rig.client.answer("a", Transient())
    await cancel(fourth)
    assert rig.timer.pending == []
    await archive.answer("commit")
    assert third.result().written == ["a"]


@scenario
async def test_unwinding_request():
    rig = Rig(per_host=1)
    rig.client.slow_close = True
    first, _ = await rig.start("a")
    await cancel(first)
    second, _ = await rig.start("a")
    await cancel(first)
    assert rig.client.pending == ["closing a"]
    assert not first.done()
    await rig.client.answer("closing a")
    assert first.cancelled()
    third, _ = await rig.start("a")
    await rig.client.answer("a")
    assert second.result().written == third.result().written == ["a"]
    assert rig.client.calls == ["a", "closing a", "a"]


@scenario
async def test_failure_during_a_write_gives_up_later_entries():
    rig, error = Rig(), NotFound()
    rig.client.slow_close = True
    task, archive = await rig.start("abcde", ["a"])
    await rig.client.answer("a")
    await rig.client.answer("c", ValueError())
    assert rig.client.pending == ["b", "closing d"]
    await archive.answer("a")
    await rig.client.answer("b", error)
    assert rig.client.pending == ["closing d"]
    assert not task.done()
    await rig.client.answer("closing d")
    assert task.exception() is error
    assert archive.calls == ["open", "a", "abort"]


@scenario
async def test_manifest_error_waits_its_turn():
    def manifest():
        yield entry("a")
        raise BadManifest("line 2")

    rig = Rig()
    task, archive = await rig.start(manifest())
    await rig.client.answer("a")
    assert isinstance(task.exception(), BadManifest)
    assert archive.calls == ["open", "a", "abort"]


@pytest.mark.parametrize("step", ["open", "a", "commit"])
@pytest.mark.parametrize("outcome", ["cancel", "error", "both"])
def test_trouble_during_an_archive_call(step, outcome):
    @scenario
    async def run():
        rig, error = Rig(), None if outcome == "cancel" else OSError("disk full")
        task, archive = await rig.start("a" if step == "commit" else "ab", [step, "abort"])
        if step != "open":
            await rig.client.answer("a")
        if outcome != "error":
            await cancel(task)
            assert rig.client.pending == []
            await cancel(task)
        assert archive.pending == [step]
        await archive.answer(step, error)
        assert rig.client.pending == []
        aborts = {"open": error is None, "a": True, "commit": error is not None}[step]
        if aborts:
            assert not task.done()
            await archive.answer("abort", OSError("ignored"))
        assert archive.calls.count("abort") == aborts
        assert archive.interrupted == []
        assert task.exception() is error if outcome == "error" else task.cancelled()

    run()


@scenario
async def test_cancelled_while_aborting():
    rig = Rig()
    task, archive = await rig.start("a", ["abort"])
    await rig.client.answer("a", NotFound())
    await cancel(task)
    assert not task.done()
    await archive.answer("abort")
    assert task.cancelled()
    assert archive.calls == ["open", "abort"]


@pytest.mark.parametrize("seed", range(10))
def test_random_timing(seed):
    @scenario
    async def run():
        rng, rig = random.Random(seed), Rig(per_host=2, window=3)
        errors = {name: NotFound(name) for name in rng.sample("abcdefgh", 2)}
        manifests = [[entry(rng.choice("abcdefgh"), rng.random() < 0.5) for _ in range(6)] for _ in range(3)]
        runs = [await rig.start(manifest) for manifest in manifests]
        while pending := rig.client.pending:
            assert len(pending) == len(set(pending)) <= 2
            name = rng.choice(sorted(pending))
            await rig.client.answer(name, errors.get(name))
        for manifest, (task, archive) in zip(manifests, runs, strict=True):
            written, error = [], None
            for item in manifest:
                if item.name not in errors:
                    written.append(item.name)
                elif not item.optional:
                    error = errors[item.name]
                    break
            assert task.exception() is error
            assert archive.calls == ["open", *written, "abort" if error else "commit"]

    run()
