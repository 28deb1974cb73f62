"""Keeping episodes in flight, and storing each as it ends."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from harness.agent import Finished, Job, run_episode
from harness.config import Config
from harness.endpoints import Endpoint
from harness.mock import seed_headers
from harness.runner.events import Events
from harness.runner.plan import Slot
from harness.sandbox import Sandbox
from harness.store import RunWriter

MAX_ERRORS_IN_A_ROW = 10


@dataclass
class Scheduler:
    config: Config
    endpoints: Mapping[str, Endpoint]
    expected: Mapping[str, frozenset[str]]
    sandbox: Sandbox
    writer: RunWriter
    events: Events
    spent_usd: float
    _stopped: set[str] = field(default_factory=set)
    _errors_in_a_row: Counter[str] = field(default_factory=Counter)

    async def run(self, blocks: Iterable[list[Slot]]) -> None:
        jobs = self._jobs(blocks)
        workers = [asyncio.create_task(self._work(jobs)) for _ in range(self.config.run.concurrency)]
        try:
            await asyncio.wait(workers, return_when=asyncio.FIRST_EXCEPTION)
        finally:
            # In this order: a command that is cut short must not be taken for a failed episode.
            for worker in workers:
                worker.cancel()
            self.sandbox.close()
            endings = await asyncio.gather(*workers, return_exceptions=True)
        if error := next((ending for ending in endings if isinstance(ending, Exception)), None):
            raise error

    def _jobs(self, blocks: Iterable[list[Slot]]) -> Iterator[Job]:
        settings = self.config.run
        for block in blocks:
            # Between blocks, so that the configurations stay paired on the same tasks.
            if settings.budget_usd is not None and self.spent_usd >= settings.budget_usd:
                self.events.notice(f"The budget of ${settings.budget_usd:g} is spent. Raise `budget_usd` to go on.")
                return
            for name, task, trial in block:
                if name not in self._stopped:
                    mocked = [part for part in self.config.parts_of(name) if self.config.configs[part].mock]
                    # A part of a route makes its own mistakes, and not those that it makes alone.
                    seeds = {part: name if part == name else f"{name}/{part}" for part in mocked}
                    headers = {
                        part: seed_headers(settings.seed, seed, task.name, trial) for part, seed in seeds.items()
                    }
                    yield Job(name, task, trial, self.expected[task.name], headers)

    async def _work(self, jobs: Iterator[Job]) -> None:
        for job in jobs:
            finished = await run_episode(job, self.config, self.endpoints, self.sandbox)
            self.spent_usd += finished.episode.spent_usd or 0
            self._stop_if_hopeless(job.config, finished)
            await asyncio.shield(asyncio.to_thread(self.writer.add, finished.episode, finished.transcript))
            self.events.advance(finished.episode)

    def _stop_if_hopeless(self, name: str, finished: Finished) -> None:
        self._errors_in_a_row[name] = self._errors_in_a_row[name] + 1 if finished.episode.error else 0
        hopeless = finished.is_hopeless or self._errors_in_a_row[name] >= MAX_ERRORS_IN_A_ROW
        if hopeless and name not in self._stopped:
            self._stopped.add(name)
            self.events.notice(f"Stopped {name}: {finished.episode.error}")
