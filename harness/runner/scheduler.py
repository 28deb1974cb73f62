"""Keeping episodes in flight, and storing each as it ends."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from harness.agent import Finished, Meter
from harness.config import Config
from harness.errors import BudgetSpent
from harness.records import Charge
from harness.runner.budget import RunBudget
from harness.runner.executor import Executor
from harness.runner.plan import Block, Slot
from harness.runner.progress import Progress
from harness.store import RunWriter

MAX_ERRORS_IN_A_ROW = 10


@dataclass
class Scheduler:
    config: Config
    executor: Executor
    budget: RunBudget
    writer: RunWriter
    progress: Progress
    _running: dict[asyncio.Task[None], str] = field(default_factory=dict)
    """Each with its configuration."""
    _stopped: set[str] = field(default_factory=set)
    _errors_in_a_row: Counter[str] = field(default_factory=Counter)
    _reason_to_stop: str | None = None

    async def run(self, stages: Iterator[list[Block]]) -> None:
        """Each stage ends before the next is asked for."""
        async with self.executor.connected():
            try:
                async with asyncio.timeout(self.budget.seconds_to_cut):
                    while not self._reason_to_stop and (blocks := next(stages, None)):
                        self.progress.stage("Running episodes", sum(map(len, blocks)))
                        await self._start_all(blocks)
                        while self._running:
                            await self._next_end()
                if self._reason_to_stop:
                    self.progress.notice(self._reason_to_stop)
            except TimeoutError:
                self.progress.notice("Past `max_run_seconds`: the episodes still in flight count as not run.")
            finally:
                # In this order: a command that is cut short must not be taken for a failed episode.
                for episode in self._running:
                    episode.cancel()
                self.executor.close()
                await asyncio.gather(*self._running, return_exceptions=True)

    async def _start_all(self, blocks: Iterable[Block]) -> None:
        """The forecast is checked between blocks, so that the configurations stay paired on the same tasks."""
        for block in blocks:
            await self._room_for(block[0].config)
            while (names := [slot.config for slot in block if slot.config not in self._stopped]) and (
                reason_to_stop := self.budget.reason_to_stop(names, list(self._running.values()))
            ):
                if not self._running:
                    self._reason_to_stop = reason_to_stop
                    return
                await self._next_end()
            for slot in block:
                await self._room_for(slot.config)
                if slot.config not in self._stopped:
                    self._running[asyncio.create_task(self._episode(slot))] = slot.config

    async def _room_for(self, name: str) -> None:
        """An episode has one request in flight at most, so a cap on episodes is a cap on requests."""

        def is_full(part: str) -> bool:
            cap = self.config.configs[part].concurrency
            return cap is not None and sum(part in self.config.parts_of(one) for one in self._running.values()) >= cap

        while len(self._running) >= self.config.run.concurrency or any(map(is_full, self.config.parts_of(name))):
            await self._next_end()

    async def _next_end(self) -> None:
        ended, _ = await asyncio.wait(self._running, return_when=asyncio.FIRST_COMPLETED)
        for episode in ended:
            del self._running[episode]
            episode.result()

    async def _episode(self, slot: Slot) -> None:
        started_at = time.monotonic()
        try:
            finished = await self.executor.run(slot, Meter(lambda name: self.budget.permit(), self._charge))
        except BudgetSpent as spent:
            self._reason_to_stop = str(spent)
            return
        self.budget.learn(finished.episode, time.monotonic() - started_at)
        self._stop_if_failing(slot.config, finished)
        await asyncio.shield(asyncio.to_thread(self.writer.add, finished.episode, finished.transcript))
        self.progress.advance(finished.episode)

    def _charge(self, charge: Charge) -> None:
        self.budget.charge(charge)
        self.writer.charge(charge)

    def _stop_if_failing(self, name: str, finished: Finished) -> None:
        self._errors_in_a_row[name] = self._errors_in_a_row[name] + 1 if finished.episode.error else 0
        keeps_failing = finished.is_permanent or self._errors_in_a_row[name] >= MAX_ERRORS_IN_A_ROW
        if keeps_failing and name not in self._stopped:
            self._stopped.add(name)
            self.progress.notice(f"Stopped {name}: {finished.episode.error}")
