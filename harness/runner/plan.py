"""Which episodes a run consists of, and in what order."""

import random
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import product, starmap
from typing import NamedTuple

from harness.config import Config
from harness.errors import UsageError
from harness.formatting import count
from harness.suite import Task


class Slot(NamedTuple):
    config: str
    task: str
    trial: int


Block = list[Slot]
"""The configurations' episodes of one task and trial."""


class Shard(NamedTuple):
    number: int
    """From 1."""
    of: int

    def tasks(self, suite: Sequence[Task]) -> list[Task]:
        if self.of > len(suite):
            raise UsageError(f"--shard: {count(len(suite), 'task')} cannot fill {self.of} shards. Use fewer.")
        return sorted(suite, key=lambda task: task.name)[self.number - 1 :: self.of]


def all_slots(config: Config, tasks: Iterable[str]) -> Iterator[Slot]:
    return starmap(Slot, product(config.configs, tasks, range(1, config.run.trials + 1)))


def blocks(config: Config, tasks: Sequence[Task], finished: Container[tuple[str, str, int]]) -> Iterator[Block]:
    """One block for each task and trial. The configurations take turns in it, so the time of day favours none."""
    rng = random.Random(config.run.seed)
    for trial in range(1, config.run.trials + 1):
        for task in rng.sample(tasks, len(tasks)):
            slots = [Slot(name, task.name, trial) for name in rng.sample(list(config.configs), len(config.configs))]
            if block := [slot for slot in slots if slot not in finished]:
                yield block
