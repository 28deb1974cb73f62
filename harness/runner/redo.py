"""Measuring a mended task again: `run --redo`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from harness.config import Config
from harness.errors import UsageError, suggest
from harness.formatting import listed
from harness.records import Outcome
from harness.runner.budget import RunBudget
from harness.runner.plan import all_slots
from harness.runner.progress import Progress
from harness.store import RunWriter, open_run
from harness.suite import Task


def tasks_to_redo(
    names: Sequence[str], suite: Sequence[Task], own: Sequence[Task], out: Path, progress: Progress
) -> set[str]:
    """Those among a shard's `own` tasks, so that every shard can be given the same flags."""
    if names and not (out / "run.json").exists():
        raise UsageError(f"--redo: there is no run in {out}. Name the run to mend with --out.")
    known = [task.name for task in suite]
    if unknown := [name for name in names if name not in known]:
        raise UsageError(f"--redo {unknown[0]}: the config selects no such task. {suggest(unknown[0], known)}")
    if others := set(names) - {task.name for task in own}:
        progress.notice(f"Leaving {listed(sorted(others))} to the other shards.")
    return set(names) - others


def check_budget(budget: RunBudget, config: Config) -> None:
    """Results are not set aside for a run that could put none in their place."""
    if reason := budget.reason_to_stop(list(config.configs)):
        raise UsageError(f"--redo: nothing was changed, as no episode could start. {reason}")


def end_redo(writer: RunWriter, config: Config) -> None:
    """Until the whole run is complete, the same --redo goes on with it. After that it would begin again."""
    run = open_run(writer.folder)
    finished = {episode.key for episode in run.lines() if episode.outcome is not Outcome.ERROR}
    if run.info.drawing:
        is_complete = Counter(name for name, _, _ in finished) >= Counter(run.info.planned)
    else:
        is_complete = finished.issuperset(all_slots(config, run.info.tasks))
    if is_complete:
        writer.describe(run.info.model_copy(update={"redoing": []}))
