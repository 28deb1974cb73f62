"""A run that looks at its results at planned points, and stops once the recommendation is settled."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from harness.analysis import tabulate
from harness.analysis.ranking import choose
from harness.analysis.ranking.recommendation import Choice
from harness.analysis.sampling import drawn_blocks, plan_drawing, planned_looks, tasks_drawn
from harness.analysis.statistics import MIN_TASKS
from harness.config import Config
from harness.errors import UsageError
from harness.formatting import count, listed
from harness.records import Drawing, RunInfo
from harness.runner.plan import Block, Slot
from harness.runner.prior import pass_rates
from harness.runner.progress import Progress
from harness.runner.resume import Resumed
from harness.store import RunWriter, open_run
from harness.tools import tool_names


def drawing_for(resumed: Resumed, config: Config, base: Path, out: Path) -> Drawing:
    """A run keeps the drawing that it began with. Raises where stopping early cannot work."""
    info, tasks = resumed.info, resumed.info.tasks
    if info.shard_count:
        raise UsageError(
            "--until-settled cannot work in shards, as each sees only its own results. Leave out --shard, and use "
            "--scheduler to spread the work."
        )
    if len(config.configs) < 2:
        raise UsageError("--until-settled chooses between configurations, and there is only one. Add another.")
    if len(tasks) < MIN_TASKS:
        raise UsageError(
            f"--until-settled cannot settle on {count(len(tasks), 'task')}, however many trials they have. "
            f"Give it at least {MIN_TASKS}, or leave it out."
        )
    if drawing := info.drawing:
        if drawing.chances.keys() != tasks.keys():
            raise UsageError(f"{out} was drawn from other tasks. Undo that, or choose another --out.")
        passed = [look for look in drawing.looks if look <= max(info.planned.values())]
        looks = sorted({*passed, *planned_looks(len(tasks), config.run.trials)})
        return drawing.model_copy(update={"looks": looks, "settled": False})
    if resumed.finished:
        raise UsageError(f"{out} began without --until-settled. Choose another --out, and name this one in `prior`.")
    hand_minutes = {name: task.hand_minutes or config.user.hand_minutes for name, task in tasks.items()}
    rates = pass_rates([base / Path(source).expanduser() for source in config.run.prior], tasks)
    drawing = plan_drawing(hand_minutes, rates, config.run.trials, config.run.seed)
    if (drawn := len(tasks_drawn(drawing, drawing.looks[-1]))) < MIN_TASKS:
        enough = math.ceil(1 / sorted(drawing.chances.values())[-MIN_TASKS]) + 1
        raise UsageError(
            f"--until-settled draws large tasks most often, and would come to only {drawn} of these {len(tasks)}. "
            f"It needs {MIN_TASKS} to settle. Add tasks, or set `trials = {enough}`: it still stops when it can."
        )
    return drawing


def after_look(choice: Choice | None, planned: Mapping[str, int], looks: Sequence[int]) -> dict[str, int]:
    """How many blocks each configuration is to have by the next look. One that was dropped can come back."""
    if not (choice and choice.rivals):
        return dict(planned)
    so_far = max(planned.values())
    look = next((look for look in looks if look > so_far), so_far)
    return {**planned, **dict.fromkeys((choice.config, choice.minutes.first, *choice.rivals), look)}


@dataclass
class Settling:
    config: Config
    info: RunInfo
    """Its `planned` has how many blocks each configuration is to have by the next look."""
    drawing: Drawing
    writer: RunWriter
    progress: Progress

    def __post_init__(self) -> None:
        so_far = max(self.info.planned.values(), default=self.drawing.looks[0])
        self.info.planned = {name: self.info.planned.get(name, so_far) for name in self.config.configs}
        self.info.drawing = self.drawing

    @property
    def tasks(self) -> set[str]:
        """All that it may come to."""
        return tasks_drawn(self.drawing, self.drawing.looks[-1])

    def stages(self, finished: Set[tuple[str, str, int]]) -> Iterator[list[Block]]:
        """The blocks up to each look. Every episode of one stage must have ended before the next is asked for."""
        started = set(finished)
        while True:
            if blocks := self._due(started):
                started.update(slot for block in blocks for slot in block)
                yield blocks
            goes_on = self._look()
            self.writer.describe(self.info)
            if not goes_on:
                return

    def _due(self, started: Set[tuple[str, str, int]]) -> list[Block]:
        rng, planned, blocks = random.Random(self.config.run.seed), self.info.planned, []
        for at, (task, trial) in enumerate(islice(drawn_blocks(self.drawing), max(planned.values()))):
            slots = [Slot(name, task, trial) for name in rng.sample(list(planned), len(planned)) if at < planned[name]]
            blocks.append([slot for slot in slots if slot not in started])
        return list(filter(None, blocks))

    def _look(self) -> bool:
        episodes = tabulate(open_run(self.writer.folder).lines(), self.config, self.info, tool_names())
        choice, before = choose(episodes, self.config.user), self.info.planned
        self.drawing.settled = bool(choice and choice.has_others and not choice.rivals)
        self.info.planned = after = after_look(choice, before, self.drawing.looks)
        if dropped := [name for name in after if after[name] == max(before.values()) < max(after.values())]:
            self.progress.notice(f"Dropping {listed(dropped)}: the choice is settled against that.")
        if choice and after != before:
            self.progress.notice(f"Not settled yet: {_doubt(choice)}. At most {self._left(before):,} more episodes.")
        return after != before

    def _left(self, done: Mapping[str, int]) -> int:
        return sum(self.drawing.looks[-1] - blocks for blocks in done.values())


def _doubt(choice: Choice) -> str:
    if (tasks := choice.minutes.outcomes.task_count) < MIN_TASKS:
        return f"{count(tasks, 'task')} came up so far, and it takes {MIN_TASKS}"
    return f"{choice.config} leads, but {listed(choice.rivals)} could still be better by more than the margin"
