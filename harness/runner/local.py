"""Running episodes on this machine."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path

from harness.agent import Finished, Job, Meter, find_agents, run_episode, with_absolute_paths
from harness.config import Config
from harness.config.provider import credential_files
from harness.endpoints import import_sdk
from harness.environments import build_task, cache_in_use
from harness.errors import UsageError
from harness.mock import seed_headers
from harness.runner.endpoints import connected, read_secrets
from harness.runner.plan import Slot
from harness.runner.progress import Progress
from harness.sandbox import Sandbox
from harness.suite import Task
from harness.text import with_quoted_output
from harness.verify import Expected, check_tasks, sandbox_for_tasks


def readable_folders(config: Config, base: Path) -> list[Path]:
    return [(base / Path(folder).expanduser()).resolve() for folder in config.run.sandbox_read]


def sandbox_for(config: Config, base: Path, tasks: Sequence[Task], hidden: Iterable[Path] = ()) -> Sandbox:
    readable = readable_folders(config, base)
    if missing := [folder for folder in readable if not folder.exists()]:
        raise UsageError(f"{missing[0]}: named in `sandbox_read`, but not there. Correct the path.")
    hidden = [*hidden, *filter(None, [config.variables.env_file]), *credential_files()]
    simulated = all(map(config.is_simulated, config.configs))
    return sandbox_for_tasks(config.run.sandbox, tasks, hidden, readable, optional=simulated)


class LocalExecutor:
    def __init__(self, config: Config, base: Path, tasks: Sequence[Task], hidden: Iterable[Path]) -> None:
        """The sandbox hides the tasks, and `hidden` too."""
        self.expected: dict[str, Expected] = {}
        """For each task that has been checked, the tests that a solution must pass."""
        self._tasks = {task.name: task for task in tasks}
        self._wanted = list(self._tasks)
        self._config, self._secrets = with_absolute_paths(config, base), read_secrets(config)
        self._sandbox = sandbox_for(config, base, tasks, hidden)
        self._installations = find_agents(self._config, self._sandbox)
        self._held = ExitStack()
        self._held.enter_context(cache_in_use())

    def prepare(self, tasks: Sequence[Task], progress: Progress) -> str:
        self._wanted = [task.name for task in tasks]
        unready = [task for task in tasks if task.needs_building or task.name not in self.expected]
        with ThreadPoolExecutor(1) as meanwhile:  # the checks run in other processes, which leaves this one idle
            meanwhile.map(import_sdk, self._config.endpoints.values())
            for task, task_check in check_tasks(unready, self._sandbox):
                if task_check.problem:
                    raise UsageError(*with_quoted_output(str(task.folder), task_check.problem))
                self._tasks[task.name] = task
                self.expected.setdefault(task.name, task_check.expected)
                progress.advance()
        return self._sandbox.name

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        # Every episode may be waiting in a thread for a core at once.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(2 * self._config.run.concurrency + 2))
        has_mock = any(endpoint.mock for endpoint in self._config.endpoints.values())
        tasks = await asyncio.to_thread(self._tasks_for_mock) if has_mock else []
        async with connected(self._config, self._secrets, tasks) as endpoints:
            self._endpoints = endpoints
            yield

    def _tasks_for_mock(self) -> list[Task]:
        """It needs their files as it starts: of those just prepared, or on a Dask worker, where none is yet, of all."""
        built = []
        for name in self._wanted:
            with suppress(UsageError):  # `prepare` tells of that
                built.append(build_task(self._tasks[name], self._sandbox))
        return built

    async def run(self, slot: Slot, meter: Meter) -> Finished:
        config, (name, task, trial) = self._config, slot
        # A part of a route makes its own mistakes, and not those that it makes alone.
        headers = {
            part: seed_headers(config.run.seed, name if part == name else f"{name}/{part}", task, trial)
            for part in config.parts_of(name)
            if config.configs[part].mock
        }
        job = Job(name, self._tasks[task], trial, self.expected[task], headers, self._installations)
        return await run_episode(job, config, self._endpoints, self._sandbox, meter)

    def close(self) -> None:
        self._sandbox.close()
        self._held.close()
