"""Going through a history, on every core, and picking up where an earlier run stopped."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from harness.environments import cache_in_use, cache_key, cache_root
from harness.sandbox import on_every_core, open_sandbox
from harness.taskgen.builds import Builds
from harness.taskgen.commit_heuristics import import_layout
from harness.taskgen.git import Repository
from harness.taskgen.mining.changes import Change, changes
from harness.taskgen.mining.measure import NO_TEST_PASSES, TOO_SLOW
from harness.taskgen.mining.miner import NO_BUILD, Miner
from harness.taskgen.mining.options import MiningOptions, check_includes, user_verify_settings
from harness.taskgen.skips import SKIPPED_FILE, Skip, SkipLog
from harness.taskgen.staging import ALREADY_THERE, NOT_TRIED, Candidate, staging_folder
from harness.text import one_line
from harness.verify import python_needs

MAX_FAILING_IN_A_ROW = 15
_ADVICE = (
    "If a dependency is missing, name an interpreter that has it with --python; if a generated file is, add it with "
    f"--include. {SKIPPED_FILE} has the tests' output."
)
Batch = list[tuple[Change, Skip | None]]


def mine(path: Path, out: Path, options: MiningOptions) -> Iterator[Candidate]:
    """Tries each change, newest first, until `out` has enough tasks."""
    repository = Repository(path)
    commits, user_verify = repository.commits(), user_verify_settings(options)
    check_includes(path, options)
    python = Path(user_verify.get("python") or sys.executable)
    shown, copies = python_needs(python, import_layout(repository.tree(commits[0].id))[1])
    sandbox = open_sandbox(options.sandbox, [out, path, cache_root(), *copies], options.readable, shown)
    with cache_in_use(), staging_folder(out) as staging, closing(Builds(sandbox)) as builds:
        miner = Miner(out, staging, options, user_verify, sandbox, builds)
        log, settings = SkipLog(out), cache_key(version("breakeven"), replace(options, limit=0))
        mined = {task.parent.name[:8] for task in out.glob("*/task.toml")}

        def known_skip(change: Change) -> Skip | None:
            if change.commit.id[:8] in mined:
                return Skip(ALREADY_THERE)
            if unfit := change.why_unfit():
                return unfit
            if skip := log.recall(cache_key(change.commit.id, settings)):
                return Skip(skip.reason, "; ".join(filter(None, [skip.detail, f"remembered in {SKIPPED_FILE}"])))
            return None

        def work(batch: Batch) -> list[Candidate | Skip]:
            return [skip or miner.try_change(change) for change, skip in batch]

        def settle(change: Change, result: Candidate | Skip, *, is_new: bool) -> Candidate:
            if isinstance(result, Candidate):
                (staging / change.name).rename(out / change.name)
                builds.keep(change.name)
                return result
            if is_new:
                log.add(change.commit.id, cache_key(change.commit.id, settings), result)
            return Candidate(change.title, reason=result.reason, detail=result.detail)

        with closing(on_every_core(work, _batches(changes(repository, commits), known_skip), sandbox)) as batches:
            candidates = (
                settle(change, result, is_new=not skip)
                for batch, results in batches
                for (change, skip), result in zip(batch, results, strict=True)
            )
            yield from _until_enough(candidates, options.limit)


def _batches(found: Iterable[Change], known_skip: Callable[[Change], Skip | None]) -> Iterator[Batch]:
    """Each ends with one change whose tests must run, so that a row of quick skips leaves no core idle."""
    batch: Batch = []
    for change in found:
        batch.append((change, skip := known_skip(change)))
        if not skip or len(batch) == 100:
            yield batch
            batch = []
    yield batch


def _until_enough(candidates: Iterable[Candidate], limit: int) -> Iterator[Candidate]:
    tasks = failing_in_a_row = 0
    for candidate in candidates:
        yield candidate
        if candidate.task or candidate.reason == ALREADY_THERE:
            tasks += 1
            failing_in_a_row = 0
        elif candidate.reason in (NO_BUILD, NO_TEST_PASSES, TOO_SLOW):
            failing_in_a_row += 1
        if tasks == limit:
            return
        if failing_in_a_row == MAX_FAILING_IN_A_ROW:
            why = f"The last: {candidate.reason}{candidate.aside}"
            stop = f"Stopped after {failing_in_a_row} commits in a row whose tests cannot run here."
            yield Candidate("older commits", reason=NOT_TRIED, detail=f"{stop}\n{one_line(why)}\n{_ADVICE}")
            return
