"""Going through a history, on every core, and picking up where an earlier run stopped."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from harness.environments import cache_in_use, cache_key, cache_root
from harness.sandbox import on_every_core, open_sandbox
from harness.taskgen.commit_heuristics import import_layout
from harness.taskgen.git import Repository
from harness.taskgen.mining.builds import Builds
from harness.taskgen.mining.changes import Change, changes
from harness.taskgen.mining.measure import NO_TEST_PASSES, TOO_SLOW
from harness.taskgen.mining.miner import NO_BUILD, Miner
from harness.taskgen.mining.options import MiningOptions, check_includes, own_runner
from harness.taskgen.mining.skips import LOG, Skip, SkipLog
from harness.taskgen.staging import Attempt, drafts_folder
from harness.verify import python_needs

MAX_FAILING_IN_A_ROW = 15
_ALREADY_THERE = "is already there"
_ADVICE = (
    f"The tests do not run here; {LOG} has their output. If a dependency is missing, name an interpreter that has it "
    "with --python; if a generated file is, add it with --include."
)
Batch = list[tuple[Change, Skip | None]]


def mine(path: Path, out: Path, options: MiningOptions) -> Iterator[Attempt]:
    """An attempt on each change, newest first, until `out` has enough tasks."""
    repository = Repository(path)
    commits, runner = repository.commits(), own_runner(options)
    check_includes(path, options)
    python = Path(runner.get("python") or sys.executable)
    shown, copies = python_needs(python, import_layout(repository.tree(commits[0].id))[1])
    sandbox = open_sandbox(options.sandbox, [out, path, cache_root(), *copies], options.readable, shown)
    with cache_in_use(), drafts_folder(out) as staging, closing(Builds(sandbox)) as builds:
        miner = Miner(out, staging, options, runner, sandbox, builds)
        log = SkipLog(out, cache_key(version("breakeven"), replace(options, limit=0)))
        mined = {task.parent.name[:8] for task in out.glob("*/task.toml")}

        def known_skip(change: Change) -> Skip | None:
            if change.commit.id[:8] in mined:
                return Skip(_ALREADY_THERE)
            return change.why_unfit() or log.recall(change.commit.id)

        def work(batch: Batch) -> list[Attempt | Skip]:
            return [skip or miner.attempt(change) for change, skip in batch]

        def settle(change: Change, result: Attempt | Skip, *, is_new: bool) -> Attempt:
            if isinstance(result, Attempt):
                (staging / change.name).rename(out / change.name)
                builds.keep(change.name)
                return result
            if is_new:
                log.add(change.commit.id, result)
            return Attempt(change.title, reason=result.reason, detail=result.detail)

        with closing(on_every_core(work, _batches(changes(repository, commits), known_skip), sandbox)) as batches:
            attempts = (
                settle(change, result, is_new=not skip)
                for batch, results in batches
                for (change, skip), result in zip(batch, results, strict=True)
            )
            yield from _until_enough(attempts, options.limit)


def _batches(found: Iterable[Change], known_skip: Callable[[Change], Skip | None]) -> Iterator[Batch]:
    """Each ends with one change whose tests must run, so that a row of quick skips leaves no core idle."""
    batch: Batch = []
    for change in found:
        batch.append((change, skip := known_skip(change)))
        if not skip or len(batch) == 100:
            yield batch
            batch = []
    yield batch


def _until_enough(attempts: Iterable[Attempt], limit: int) -> Iterator[Attempt]:
    tasks = failing_in_a_row = 0
    for attempt in attempts:
        yield attempt
        if attempt.task or attempt.reason == _ALREADY_THERE:
            tasks += 1
            failing_in_a_row = 0
        elif attempt.reason in (NO_BUILD, NO_TEST_PASSES, TOO_SLOW):
            failing_in_a_row += 1
        if tasks == limit:
            return
        if failing_in_a_row == MAX_FAILING_IN_A_ROW:
            yield Attempt("all older commits", reason="were not tried", detail=_ADVICE)
            return
