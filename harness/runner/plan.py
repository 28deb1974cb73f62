"""Which episodes a run consists of, and in what order."""

import random
from collections.abc import Container, Iterator, Sequence

from harness.config import Config
from harness.suite import Task

Slot = tuple[str, Task, int]


def blocks(config: Config, tasks: Sequence[Task], finished: Container[tuple[str, str, int]]) -> Iterator[list[Slot]]:
    """One block for each task and trial. The configurations take turns in it, so the time of day favours none."""
    rng = random.Random(config.run.seed)
    for trial in range(1, config.run.trials + 1):
        for task in rng.sample(tasks, len(tasks)):
            names = rng.sample(list(config.configs), len(config.configs))
            if block := [(name, task, trial) for name in names if (name, task.name, trial) not in finished]:
                yield block
