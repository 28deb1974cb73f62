"""A Dask worker's side of a run: some of the tasks, and a thread that runs their episodes with a LocalExecutor."""

import asyncio
import tempfile
import threading
import time
from collections import deque
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from harness.agent import Finished, agent_hash
from harness.config import Config
from harness.errors import BreakevenError, UsageError
from harness.records import Charge, Episode
from harness.runner.dask.task_archive import TaskArchive
from harness.runner.local import LocalExecutor
from harness.runner.plan import Slot
from harness.runner.progress import Progress
from harness.verify import Expected

LEASE_SECONDS = 120
"""A worker that hears nothing for this long takes the run for dead, and stops spending."""


@dataclass(frozen=True)
class Assignment:
    release: str
    config: Config
    archives: list[TaskArchive]
    expected: dict[str, Expected]
    """For the tasks that another worker has already checked."""


@dataclass(frozen=True)
class TaskChecked:
    """One more task."""


@dataclass(frozen=True)
class Ready:
    sandbox: str
    expected: dict[str, Expected]


Event = TaskChecked | Ready | Charge | Finished | BreakevenError
_workers: dict[str, "Worker"] = {}


def release() -> str:
    return f"{version('breakeven')} ({agent_hash()})"


def start_worker(name: str, assignment: Assignment) -> None:
    _workers[name] = Worker(name, assignment)


def exchange(name: str, wanted: list[Slot] | None) -> list[Event]:
    """Starts those of the wanted episodes that have not been started. None closes the worker."""
    worker = _workers[name]
    worker.wanted, worker.heard_at = wanted, time.monotonic()
    return [worker.events.popleft() for _ in range(len(worker.events))]


class Worker(Progress):
    def __init__(self, name: str, assignment: Assignment) -> None:
        self.wanted: list[Slot] | None = []
        self.heard_at = time.monotonic()
        self.events: deque[Event] = deque()
        threading.Thread(target=self._live, args=(name, assignment), daemon=True).start()

    @property
    def is_open(self) -> bool:
        return self.wanted is not None and time.monotonic() < self.heard_at + LEASE_SECONDS

    def advance(self, episode: Episode | None = None) -> None:
        if not self.is_open:
            raise BreakevenError("the run is over")
        self.events.append(TaskChecked())

    def _live(self, name: str, assignment: Assignment) -> None:
        with tempfile.TemporaryDirectory(prefix="breakeven-tasks-") as folder:
            try:
                self._work(assignment, Path(folder).resolve())
            except BreakevenError as error:
                self.events.append(type(error)(str(error).replace(f"{folder}/", "")))
            except Exception as error:
                self.events.append(BreakevenError(f"{type(error).__name__}: {error}"))
        while self.is_open:  # until an error has been collected
            time.sleep(0.1)
        del _workers[name]

    def _work(self, assignment: Assignment, folder: Path) -> None:
        if assignment.release != release():
            raise UsageError(
                f"it has breakeven {release()}, not {assignment.release}. Install the same on every machine."
            )
        tasks = [archive.unpack(folder) for archive in assignment.archives]
        with closing(LocalExecutor(assignment.config, folder, tasks, [folder])) as executor:
            executor.expected |= assignment.expected
            self.events.append(Ready(executor.prepare(tasks, self), executor.expected))
            asyncio.run(self._serve(executor))

    async def _serve(self, executor: LocalExecutor) -> None:
        async def run(slot: Slot) -> None:
            self.events.append(await executor.run(slot))

        started: set[Slot] = set()
        async with executor.connected(self.events.append):
            running: set[asyncio.Task[None]] = set()
            try:
                while self.is_open:
                    new = [slot for slot in self.wanted or () if slot not in started]
                    started.update(new)
                    running.update(asyncio.create_task(run(slot)) for slot in new)
                    await asyncio.sleep(0.05)
                    for episode in [one for one in running if one.done()]:
                        running.remove(episode)
                        episode.result()
            finally:
                for episode in running:
                    episode.cancel()
                executor.close()
                await asyncio.gather(*running, return_exceptions=True)
