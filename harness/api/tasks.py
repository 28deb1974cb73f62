"""Building and verifying a suite of tasks."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness.config import Selection
from harness.environments import BuildError, build_task, cache_in_use, is_built, require_programs
from harness.sandbox import Sandbox, on_every_core
from harness.suite import Task, load_suite, snapshots
from harness.verify import TaskCheck, check_tasks, sandbox_for_tasks


@dataclass(frozen=True)
class Build:
    seconds: float | None
    """None if it was in the cache."""
    problem: str | None = None


@dataclass(frozen=True)
class OpenSuite:
    """The work is done as each iterator is read, so that a caller can show each result at once."""

    tasks: list[Task]
    sandbox: Sandbox

    def verify(self, runs: int) -> Iterator[tuple[Task, TaskCheck]]:
        return check_tasks(self.tasks, self.sandbox, repeats=runs - 1)

    def build(self) -> Iterator[tuple[Task, Build]]:
        """Only the tasks that have something to build."""
        tasks = [task for task in self.tasks if task.needs_building]
        require_programs(tasks)
        return on_every_core(self._build, tasks, self.sandbox)

    def _build(self, task: Task) -> Build:
        started, was_built = time.perf_counter(), is_built(task, self.sandbox)
        try:
            build_task(task, self.sandbox)
        except BuildError as error:
            return Build(None, str(error))
        return Build(None if was_built else time.perf_counter() - started)


@contextmanager
def open_suite(
    sources: Sequence[str], selection: Selection, sandbox_choice: str, readable: Sequence[Path]
) -> Iterator[OpenSuite]:
    with cache_in_use(), snapshots(load_suite(sources, Path(), selection)) as tasks:
        yield OpenSuite(tasks, sandbox_for_tasks(sandbox_choice, tasks, readable=readable, optional=True))


def built_tasks(source: str) -> list[Task]:
    tasks = load_suite([source], Path())
    if not any(task.needs_building for task in tasks):
        return tasks
    sandbox = sandbox_for_tasks("auto", tasks, optional=True)
    return [built for _, built in on_every_core(lambda task: build_task(task, sandbox), tasks, sandbox)]
