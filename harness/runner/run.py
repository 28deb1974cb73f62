"""A run from start to end: check, resume, measure."""

import platform
from collections.abc import Iterator, Sequence, Set
from contextlib import closing
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from harness.agent import agent_hash
from harness.config import Config, StoredConfig
from harness.config.address import address_checksum
from harness.errors import UsageError
from harness.formatting import listed
from harness.records import RunInfo
from harness.runner.budget import RunBudget, check_prices
from harness.runner.endpoints import run_to_end
from harness.runner.executor import Executor
from harness.runner.local import LocalExecutor
from harness.runner.plan import Block, Shard, blocks
from harness.runner.progress import Progress
from harness.runner.redo import check_budget, end_redo, tasks_to_redo
from harness.runner.resume import Resumed, charge_earlier_spending, keep_turn_limit, resume
from harness.runner.scheduler import Scheduler
from harness.store import Run, RunWriter
from harness.store.set_aside import next_archive
from harness.suite import Task, load_suite, snapshots
from harness.temporary import clear_abandoned_folders


def execute(
    config: Config,
    base: Path,
    out: Path,
    progress: Progress,
    shard: Shard | None = None,
    scheduler: str | None = None,
    redo: Sequence[str] = (),
) -> None:
    """Measure whatever `out` does not hold yet. Paths in the config are relative to `base`."""
    check_prices(config)
    suite = load_suite(config.run.tasks, base, config.run.select)
    own = shard.tasks(suite) if shard else suite
    to_redo = tasks_to_redo(redo, suite, own, out, progress)
    clear_abandoned_folders()
    with snapshots(own) as tasks:
        hidden = [out, *(task.folder for task in suite)]  # other shards' tasks too
        _measure(config, base, out, tasks, hidden, progress, shard, scheduler, to_redo)


def _measure(
    config: Config,
    base: Path,
    out: Path,
    tasks: list[Task],
    hidden: list[Path],
    progress: Progress,
    shard: Shard | None,
    scheduler: str | None,
    redo: Set[str],
) -> None:
    config = keep_turn_limit(out, config, progress)
    planned = _describe(config, tasks, shard)
    config = config.with_share(1 / shard.of) if shard else config
    budget = RunBudget(config)
    with closing(RunWriter(out)) as writer:
        resumed = resume(out, planned, config, redo)
        info, writer.to_set_aside = resumed.info, resumed.stale
        stages, wanted = _plan(config, base, tasks, resumed, writer, progress)
        if not (first := next(stages, None)):
            progress.notice(f"Nothing to run: {out} was measured on {info.started_at:%Y-%m-%d at %H:%M} UTC.")
            writer.begin(info.model_copy(update={"redoing": []}))
            return
        if resumed.finished:
            progress.notice(f"Resuming {out}, which has {len(resumed.finished):,} finished episodes.")
        charge_earlier_spending(budget, Run(out, info, StoredConfig(**info.config)))
        if resumed.stale:
            check_budget(budget, config)
        executor = _on_dask(scheduler, config, base) if scheduler else LocalExecutor(config, base, tasks, hidden)
        with closing(executor):
            progress.stage("Checking tasks", len(wanted))
            sandbox = executor.prepare([task for task in tasks if task.name in wanted], progress)
            info.sandbox = "none" if info.sandbox == "none" else sandbox  # the weakest that any episode had
            if resumed.stale:
                progress.notice(f"Redoing {listed(sorted(resumed.stale))}. The old episodes go to {next_archive(out)}.")
            writer.begin(info)
            run_to_end(Scheduler(config, executor, budget, writer, progress).run(chain([first], stages)))
        writer.tidy()
        if info.redoing:
            end_redo(writer, config)


def _plan(
    config: Config, base: Path, tasks: list[Task], resumed: Resumed, writer: RunWriter, progress: Progress
) -> tuple[Iterator[list[Block]], set[str]]:
    """The stages of blocks that are left to run, and the tasks that they may need."""
    if not (config.run.until_settled or resumed.info.drawing):
        if config.run.prior:
            progress.notice("`prior` is not used, as it only guides --until-settled.")
        pending = list(blocks(config, tasks, resumed.finished))
        return iter([pending]), {block[0].task for block in pending}
    from harness.runner.settling import Settling, drawing_for  # other runs load pandas only when they are done

    if not config.run.until_settled:
        progress.notice(f"Keeping --until-settled, under which {writer.folder} began.")
    settling = Settling(config, resumed.info, drawing_for(resumed, config, base, writer.folder), writer, progress)
    return settling.stages(resumed.finished), settling.tasks


def _on_dask(scheduler: str, config: Config, base: Path) -> Executor:
    try:
        from harness.runner.dask.executor import DaskExecutor
    except ImportError:
        raise UsageError("--scheduler needs Dask. Install breakeven with its extra: breakeven[dask].") from None
    return DaskExecutor(scheduler, config, base)


def _describe(config: Config, tasks: list[Task], shard: Shard | None) -> RunInfo:
    versions = {name: version(name) for name in ("breakeven", "openai", "anthropic", "genai-prices", "pytest")}
    checksums = {name: address_checksum(endpoint, config.variables) for name, endpoint in config.endpoints.items()}
    try:
        return RunInfo(
            started_at=datetime.now(UTC),
            config=config.model_dump(mode="json"),
            tasks={task.name: task.info for task in tasks},
            agent_hash=agent_hash(),
            versions={**versions, "python": platform.python_version()},
            address_checksums={name: checksum for name, checksum in checksums.items() if checksum},
            shards=[shard.number] if shard else [],
            shard_count=shard.of if shard else None,
        )
    except OSError as error:
        raise UsageError(f"{error.filename}: cannot be read ({error.strerror}). Check its permissions.") from None
