"""Running episodes on the workers of a Dask cluster.

Each worker is assigned some of the tasks. Episodes are not Dask tasks: those would be stolen by
idle workers, which separates a task's configurations, and run again whole after a failure, which pays twice.
"""

import asyncio
import threading
import time
import uuid
from collections import Counter
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harness.agent import Finished
from harness.config import Config
from harness.errors import BreakevenError, UsageError
from harness.formatting import count
from harness.records import Charge
from harness.runner.dask.task_archive import TaskArchive
from harness.runner.dask.worker import Assignment, Event, Ready, TaskChecked, exchange, release, start_worker
from harness.runner.executor import OnCharge
from harness.runner.local import readable_folders
from harness.runner.plan import Slot
from harness.runner.progress import Progress
from harness.suite import Task
from harness.text import excerpt
from harness.verify import Expected

POLL_SECONDS = 0.1
PATIENCE_SECONDS = 30
"""For the scheduler to answer, and for a first worker to join."""
MAX_MOVES = 3
"""A task that has been on this many lost workers may be what kills them."""


@dataclass
class Remote:
    """A worker's assignment, as the run sees it."""

    worker: str
    tasks: dict[str, Task]
    name: str = field(default_factory=lambda: uuid.uuid4().hex)
    sandbox: str | None = None
    """Known once it is ready."""
    call: "Future[Any] | None" = None


class DaskExecutor:
    def __init__(self, address: str, config: Config, base: Path) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise UsageError("--scheduler needs Dask. Install breakeven with its extra: breakeven[dask].") from None
        try:
            self._client = Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise UsageError(
                f"--scheduler {address}: no Dask scheduler answers there ({excerpt(str(error))}). "
                "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
            ) from None
        self._config = config.with_run(sandbox_read=[str(folder) for folder in readable_folders(config, base)])
        self._remotes: list[Remote] = []
        self._expected: dict[str, Expected] = {}
        self._waiting: dict[Slot, asyncio.Future[Finished]] = {}
        self._moves: Counter[str] = Counter()
        self._calls = ThreadPoolExecutor(256)  # so that one worker that hangs holds up no other
        self._polling, self._is_closed = threading.Lock(), False

    def prepare(self, tasks: Sequence[Task], progress: Progress) -> str:
        self._progress, self._task_count = progress, len(tasks)
        self._assign(tasks)
        while not all(remote.sandbox for remote in self._remotes):
            self._poll([])
        sandboxes = {remote.sandbox for remote in self._remotes if remote.sandbox}
        return "none" if "none" in sandboxes else ", ".join(sorted(sandboxes))

    @asynccontextmanager
    async def connected(self, on_charge: OnCharge) -> AsyncIterator[None]:
        async def listen() -> None:
            while True:
                for event in await asyncio.to_thread(self._poll, list(self._waiting)):
                    if isinstance(event, Charge):
                        on_charge(event)
                    elif waiting := self._waiting.pop(Slot(*event.episode.key), None):
                        waiting.set_result(event)

        self._listening = asyncio.create_task(listen())
        try:
            yield
        finally:
            self._listening.cancel()

    async def run(self, slot: Slot) -> Finished:
        finished = self._waiting[slot] = asyncio.Future[Finished]()
        either: list[asyncio.Future[Any]] = [finished, self._listening]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not finished.done():
            raise BreakevenError(f"{self._listening.exception()} Finished episodes are kept.")
        return finished.result()

    def close(self) -> None:
        with self._polling:
            if not self._is_closed:
                self._is_closed = True
                with suppress(Exception):  # a worker that misses this closes when its lease ends
                    workers = self._workers()
                    for call in [self._call(one, exchange, None) for one in self._remotes if one.worker in workers]:
                        call.exception(5)
                self._client.close(timeout=5)
                self._calls.shutdown(wait=False, cancel_futures=True)

    def _poll(self, wanted: list[Slot]) -> list[Charge | Finished]:
        time.sleep(POLL_SECONDS)
        results: list[Charge | Finished] = []
        with self._polling:
            workers = [] if self._is_closed else self._workers()
            for remote in [] if self._is_closed else list(self._remotes):
                call = remote.call if remote.call and remote.call.done() else None
                if call and not call.exception():
                    results += filter(None, (self._handle(event, remote) for event in call.result() or ()))
                if remote.worker not in workers or (call and call.exception()):
                    self._move_tasks_of(remote, call.exception() if call else None)
                elif call:
                    remote.call = self._call(remote, exchange, [slot for slot in wanted if slot.task in remote.tasks])
        return results

    def _handle(self, event: Event, remote: Remote) -> Charge | Finished | None:
        match event:
            case BreakevenError():
                raise type(event)(f"On the worker {remote.worker}: {event}")
            case TaskChecked():
                self._progress.advance()
            case Ready():
                remote.sandbox, self._expected = event.sandbox, self._expected | event.expected
            case Finished():
                event.episode.worker = remote.worker
                return event
            case Charge():
                return event
        return None

    def _move_tasks_of(self, remote: Remote, error: BaseException | None) -> None:
        if isinstance(error, ImportError):
            raise UsageError(f"On the worker {remote.worker}: {error}. Install breakeven[dask] on every worker.")
        self._remotes.remove(remote)
        self._call(remote, exchange, None)  # in case it is alive after all
        self._moves.update(remote.tasks.keys())
        cause = f" ({excerpt(repr(error))})" if error else ""
        if max(self._moves.values()) >= MAX_MOVES:
            raise BreakevenError(f"The same tasks were on {MAX_MOVES} workers that were lost{cause}. See their logs.")
        self._progress.notice(f"Lost the worker {remote.worker}{cause}. Moving its {count(len(remote.tasks), 'task')}.")
        self._assign(list(remote.tasks.values()))

    def _assign(self, tasks: Sequence[Task]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (workers := self._workers()):
            if time.monotonic() > deadline:
                raise BreakevenError("The Dask cluster has no workers. Start one, then run the same command again.")
            time.sleep(POLL_SECONDS)
        archives = {task.name: TaskArchive.of(task) for task in tasks}  # first, as a lease runs from its worker's start
        for number, worker in enumerate(workers[: len(tasks)]):
            remote = Remote(worker, {task.name: task for task in tasks[number :: len(workers)]})
            config = self._config.with_share(len(remote.tasks) / self._task_count)
            expected = {name: tests for name, tests in self._expected.items() if name in remote.tasks}
            assignment = Assignment(release(), config, [archives[name] for name in remote.tasks], expected)
            remote.call = self._call(remote, start_worker, assignment)
            self._remotes.append(remote)

    def _workers(self) -> list[str]:
        try:
            return sorted(self._client.nthreads())
        except Exception as error:  # Dask has no one type for a lost connection
            raise BreakevenError(f"Lost the Dask scheduler ({excerpt(repr(error))}). Run the command again.") from None

    def _call(self, remote: Remote, function: Callable[..., object], argument: object) -> "Future[Any]":
        def call() -> Any:
            return self._client.run(function, remote.name, argument, workers=[remote.worker])[remote.worker]

        return self._calls.submit(call)
