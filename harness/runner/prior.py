"""What earlier results say of each task."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from harness.config import User
from harness.errors import UsageError
from harness.importers import ImportOptions, read_sources
from harness.records import Outcome
from harness.store import open_run


def pass_rates(sources: Sequence[Path], tasks: Collection[str]) -> dict[str, float]:
    """Of the tasks that they have. Half a pass and half a failure are added, as a few results prove little."""
    results: dict[str, list[bool]] = defaultdict(list)
    for source in sources:
        known = [(task, outcome) for task, outcome in _outcomes(source) if task in tasks and outcome != Outcome.ERROR]
        if not known:
            raise UsageError(
                f"{source}: has no result for any task of this run, such as `{next(iter(tasks))}`. "
                "Name results of the same tasks in `prior`, or take it out."
            )
        for task, outcome in known:
            results[task].append(outcome == Outcome.SOLVED)
    return {task: (sum(passes) + 0.5) / (len(passes) + 1) for task, passes in results.items()}


def _outcomes(source: Path) -> Iterator[tuple[str, str]]:
    if not source.exists():
        raise UsageError(f"{source}: no such file or folder. `prior` takes run directories and result tables.")
    if (source / "run.json").exists():
        return ((episode.task, episode.outcome) for episode in open_run(source).episodes)
    options = ImportOptions(User(), baseline=None, names=(), decimal=None, no_wait=True)
    return ((trial.task, trial.outcome) for trial in read_sources([source], options))
