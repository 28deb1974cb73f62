"""Running episodes as Dask tasks.

A task's episodes are tied to the worker that prepared it. So no idle worker steals one from its pair, and Dask does
not repeat one elsewhere behind the run's back.
"""

import asyncio
import itertools
import pickle
import queue
import time
import uuid
import warnings
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from distributed import Client, Event, Future

from harness.agent import Finished, Meter, with_absolute_paths
from harness.config import Config
from harness.endpoints.rate_limit import RateLimiter
from harness.errors import BreakevenError, UsageError
from harness.records import Charge, Request, Usage
from harness.runner.dask.task_archive import TaskArchive
from harness.runner.dask.worker import Assignment, Prepared, prepare_task, release, run_episode
from harness.runner.local import readable_folders
from harness.runner.plan import Slot
from harness.runner.progress import Progress
from harness.suite import Task
from harness.text import excerpt
from harness.verify import Expected

POLL_SECONDS = 0.02
CONNECT_SECONDS = 30
NO_WORKER_SECONDS = 300
"""A cluster that scales itself may need minutes to start one."""
MAX_LOSSES = 3
"""An episode that has been on this many lost workers may be what kills them."""


class DaskExecutor:
    def __init__(self, address: str, config: Config, base: Path) -> None:
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise UsageError(
                f"--scheduler {address}: no Dask scheduler answers there ({excerpt(str(error))}). "
                "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
            ) from None
        # Requests are paced here, as they are permitted, so the pace holds however many workers there are.
        self._pacers = {name: RateLimiter(endpoint) for name, endpoint in config.endpoints.items()}
        config = config.with_each_endpoint(lambda endpoint: {"requests_per_minute": None})
        config = with_absolute_paths(config, base)
        self._config = config.with_run(sandbox_read=[str(folder) for folder in readable_folders(config, base)])
        self._run = f"breakeven-{uuid.uuid4().hex}"
        self._homes: dict[str, Prepared] = {}
        self._moving: dict[str, asyncio.Lock] = {}
        self._inboxes: dict[str, queue.SimpleQueue[list[str]]] = {}
        self._workers: set[str] = set()
        self._turns = itertools.count()
        self._looked_at, self._worker_seen_at = 0.0, time.monotonic()

    def prepare(self, tasks: Sequence[Task], progress: Progress) -> str:
        self._progress = progress
        self._client.subscribe_topic(self._run, self._deliver)
        assignment = Assignment(release(), self._config, [TaskArchive.of(task) for task in tasks])
        # A Dask task, unlike scattered data, needs no worker yet and outlives the loss of one.
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # that the graph is large
            self._assignment = self._client.submit(bytes, pickle.dumps(assignment), key=self._run)
        if not self._live_workers():
            progress.notice("Waiting for the Dask cluster to start a worker.")
        checks = {task.name: self._prepare(task.name, None) for task in tasks}
        while checks:
            time.sleep(POLL_SECONDS)
            self._live_workers()
            for name in [name for name, check in checks.items() if check.done()]:
                self._homes[name], self._moving[name] = _result(checks.pop(name)), asyncio.Lock()
                progress.advance()
        sandboxes = {home.sandbox for home in self._homes.values()}
        return "none" if "none" in sandboxes else ", ".join(sorted(sandboxes))

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        yield

    async def run(self, slot: Slot, meter: Meter) -> Finished:
        for _ in range(MAX_LOSSES):
            home = await self._home_of(slot.task)
            if finished := await self._try_episode(slot, home, meter):
                finished.episode.worker = home.worker
                return finished
            self._progress.notice(f"Lost the worker {home.worker}. Starting {slot.task} again for {slot.config}.")
        raise BreakevenError(f"`{slot.task}` was on {MAX_LOSSES} workers that were lost. See their logs.")

    def close(self) -> None:
        """The scheduler then cancels the run's Dask tasks, as it does when this process dies."""
        self._client.close(timeout=5)

    def _prepare(self, task: str, expected: Expected | None) -> Future:
        """The workers take turns, as Dask would crowd the one that holds the assignment."""
        workers = sorted(self._workers)
        where = {"workers": [workers[next(self._turns) % len(workers)]], "allow_other_workers": True} if workers else {}
        return self._submit(_key("prepare"), prepare_task, task, expected, **where)

    async def _home_of(self, task: str) -> Prepared:
        async with self._moving[task]:
            while (home := self._homes[task]).worker not in self._live_workers(max_age=0):
                moved = self._prepare(task, home.expected)
                while not moved.done():
                    await asyncio.sleep(POLL_SECONDS)
                    self._live_workers()
                self._homes[task] = _result(moved)
            return home

    async def _try_episode(self, slot: Slot, home: Prepared, meter: Meter) -> Finished | None:
        """None if its worker was lost."""
        key, has_started, in_flight = _key("episode"), False, None
        inbox = self._inboxes[key] = queue.SimpleQueue()
        episode = self._submit(key, run_episode, key, slot, home.expected, workers=[home.worker])
        try:
            while True:
                # Looked at before the inbox, as a worker's last charge arrives before its result.
                is_done, is_lost = episode.done(), home.worker not in self._live_workers()
                while not inbox.empty():
                    match inbox.get():
                        case ["start"] if has_started:  # by a new worker at the same address
                            return None
                        case ["start"]:
                            has_started = True
                        case ["charge", charge]:
                            meter.charge(Charge.model_validate_json(charge))
                            in_flight = None
                        case ["ask", name, permit]:
                            await self._pacers[name].wait()
                            await meter.permit(name)
                            in_flight = name
                            await asyncio.to_thread(Event(permit, self._client).set)
                if is_lost:
                    return None
                if is_done:
                    with suppress(TimeoutError):  # the worker took the result with it
                        finished: Finished | None = await asyncio.to_thread(_result, episode, 5)
                        return finished
                await asyncio.sleep(POLL_SECONDS)
        except OSError as error:
            raise _lost_scheduler(error) from None
        finally:
            del self._inboxes[key]
            episode.release()
            if in_flight:  # it may be billed, though its count will never come
                meter.charge(Charge.of(Request(by=in_flight, guessed_usage=Usage()), slot.config, datetime.now(UTC)))

    def _deliver(self, event: tuple[float, Sequence[str]]) -> None:
        _, (key, *message) = event
        if inbox := self._inboxes.get(key):
            inbox.put(message)

    def _submit(self, key: str, function: Callable[..., object], *arguments: object, **where: object) -> Future:
        """The call travels as bytes, so that the scheduler needs no breakeven."""
        run, call = self._run, pickle.dumps((function, arguments))

        def unpack_and_call(assignment: bytes) -> object:
            function, arguments = pickle.loads(call)
            return function(run, assignment, *arguments)

        return self._client.submit(unpack_and_call, self._assignment, key=key, **where)

    def _live_workers(self, max_age: float = 0.5) -> set[str]:
        """Raises if there is no scheduler, or has been no worker for too long."""
        if (now := time.monotonic()) >= self._looked_at + max_age:
            try:
                self._workers, self._looked_at = set(self._client.nthreads()), now
            except Exception as error:  # Dask has no one type for a lost connection
                raise _lost_scheduler(error) from None
            if self._workers:
                self._worker_seen_at = now
            elif now > self._worker_seen_at + NO_WORKER_SECONDS:
                raise BreakevenError("The Dask cluster has no workers. Start one, then run the same command again.")
        return self._workers


def _key(kind: str) -> str:
    """The dashboard groups Dask tasks by the words before the hash."""
    return f"breakeven-{kind}-{uuid.uuid4().hex}"


def _lost_scheduler(error: Exception) -> BreakevenError:
    return BreakevenError(f"Lost the Dask scheduler ({excerpt(repr(error))}). Run the command again.")


def _result(future: Future, timeout: float | None = None) -> Any:
    try:
        return future.result(timeout)
    except (BreakevenError, TimeoutError):
        raise
    except ImportError as error:
        raise UsageError(f"On a worker: {error}. Install the same breakeven[dask] on every worker.") from None
    except Exception as error:
        raise BreakevenError(f"A Dask task failed ({excerpt(repr(error))}). See the cluster's logs.") from None
