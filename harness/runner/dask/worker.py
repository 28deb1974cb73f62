"""A Dask worker's side of a run: the two kinds of Dask task, and what they share in one process."""

import asyncio
import pickle
import threading
import uuid
from collections import defaultdict
from concurrent.futures import Future, wait
from contextlib import closing, suppress
from dataclasses import dataclass
from importlib.metadata import version

from distributed import Event, get_client, get_worker, secede

from harness.agent import Finished, Meter, agent_hash
from harness.config import Config
from harness.errors import BreakevenError, UsageError
from harness.runner.dask.task_archive import TaskArchive
from harness.runner.local import LocalExecutor
from harness.runner.plan import Slot
from harness.runner.progress import Progress
from harness.temporary import TemporaryFolder, clear_abandoned_folders
from harness.verify import Expected


@dataclass(frozen=True)
class Assignment:
    release: str
    config: Config
    archives: list[TaskArchive]


@dataclass(frozen=True)
class Prepared:
    worker: str
    sandbox: str
    expected: Expected


def release() -> str:
    return f"{version('breakeven')} ({agent_hash()})"


def prepare_task(run: str, assignment: bytes, task: str, expected: Expected | None) -> Prepared:
    """`expected` is given if another worker has already checked the task."""
    return _host_of(run, assignment).prepare(task, expected)


def run_episode(run: str, assignment: bytes, key: str, slot: Slot, expected: Expected) -> Finished | None:
    """Every request waits for the run's permit, so nothing is spent without it. None if the run gave this up."""
    worker, client = get_worker(), get_client()
    secede()  # an episode mostly waits, so it holds none of the worker's threads

    def tell(kind: str, *details: str) -> None:
        worker.log_event(run, [key, kind, *details])

    async def permit(name: str) -> None:
        granted = Event(uuid.uuid4().hex, client)
        tell("ask", name, granted.name)
        while not await asyncio.to_thread(granted.wait, 1):
            pass
        await asyncio.to_thread(granted.clear)

    tell("start")
    host = _host_of(run, assignment)
    host.prepare(slot.task, expected)  # already done, unless the worker was restarted at the same address
    meter = Meter(permit, lambda charge: tell("charge", charge.model_dump_json()))
    episode = asyncio.run_coroutine_threadsafe(host.executor.run(slot, meter), host.loop.result())
    while not wait([episode], timeout=0.1).done:
        if worker.state.tasks[key].state == "cancelled" or host.is_closed:  # Dask cannot interrupt a thread
            episode.cancel()
            return None
    return None if episode.cancelled() else episode.result()


class Host:
    """A run's tasks, sandbox and connections on this worker. They last until the scheduler forgets the run."""

    def __init__(self, run: str, assignment: Assignment) -> None:
        if assignment.release != release():
            raise UsageError(f"it has breakeven {release()}, not {assignment.release}. Install the same everywhere.")
        clear_abandoned_folders()
        self._run, self._client, self._folder = run, get_client(), TemporaryFolder()
        folder = self._folder.path
        try:
            self._tasks = {archive.name: archive.unpack(folder) for archive in assignment.archives}
            self.executor = LocalExecutor(assignment.config, folder, list(self._tasks.values()), [folder])
        except BaseException:
            self._folder.close()
            raise
        self._prepared: dict[str, Prepared] = {}
        self._preparing: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self.loop: Future[asyncio.AbstractEventLoop] = Future()
        self.is_closed = False
        threading.Thread(target=asyncio.run, args=[self._serve()], daemon=True).start()

    def prepare(self, task: str, expected: Expected | None) -> Prepared:
        with self._preparing[task]:
            if task not in self._prepared:
                if expected is not None:
                    self.executor.expected[task] = expected
                try:
                    sandbox = self.executor.prepare([self._tasks[task]], Progress())
                except BreakevenError as error:
                    raise type(error)(*(line.replace(f"{self._folder.path}/", "") for line in error.args)) from None
                self._prepared[task] = Prepared(get_worker().address, sandbox, self.executor.expected[task])
            return self._prepared[task]

    async def _serve(self) -> None:
        with closing(self._folder), closing(self.executor):
            try:
                async with self.executor.connected():
                    self.loop.set_result(asyncio.get_running_loop())
                    while await asyncio.to_thread(self._is_wanted):
                        await asyncio.sleep(1)
            except Exception as error:
                if not self.loop.done():
                    self.loop.set_exception(error)
            finally:
                self.is_closed = True
                with _opening:
                    del _hosts[self._run]

    def _is_wanted(self) -> bool:
        run = self._run
        with suppress(OSError):
            return bool(self._client.run_on_scheduler(lambda dask_scheduler: run in dask_scheduler.tasks))
        return False


_hosts: dict[str, Host] = {}
_opening = threading.Lock()


def _host_of(run: str, assignment: bytes) -> Host:
    with _opening:
        try:
            if run not in _hosts:
                _hosts[run] = Host(run, pickle.loads(assignment))
            host = _hosts[run]
        except BreakevenError as error:
            raise type(error)(f"On the worker {get_worker().address}: {error}") from None
    host.loop.result()
    return host
