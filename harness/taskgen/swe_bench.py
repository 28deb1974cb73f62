"""Tasks from records in SWE-bench's format. Each is built and verified here before it is kept."""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from typing import Any

from harness.environments import BuildError, cache_in_use, cache_key, cache_root
from harness.errors import DISK_FULL, MachineError, UsageError
from harness.sandbox import Sandbox, on_every_core, open_sandbox
from harness.suite import load_task
from harness.taskgen.builds import Builds
from harness.taskgen.clones import find_clone
from harness.taskgen.skips import Skip, SkipLog
from harness.taskgen.staging import ALREADY_THERE, Candidate, dump_toml, staging_folder, write_files
from harness.taskgen.swe_records import Record
from harness.taskgen.swe_setup import NoSetup, task_tables
from harness.verify import check_tasks, try_fix

HAND_MINUTES = {"<15 min fix": 8, "15 min - 1 hour": 30, "1-4 hours": 120, ">4 hours": 480}
"""Our reading of each of Verified's labels."""
LEAST_TIMEOUT_SECONDS = 120
TIMEOUT_FACTOR = 10
_REQUEST = "Resolve this issue in the repository. Its dependencies are installed."


@dataclass(frozen=True)
class RecordCandidate(Candidate):
    output: str = ""
    """What the build or the tests printed, if that is why it was skipped."""
    tests: int = 0
    dropped: int = 0
    dropped_fail_to_pass: int = 0
    fingerprint: str = ""
    """For the log of skips. Empty if it was skipped before anything was built."""
    is_final: bool = True
    """Whether another try would end the same way."""


@dataclass(frozen=True)
class RecordOptions:
    repos: Path | None
    limit: int | None
    timeout_seconds: float
    retry: bool
    sandbox: str


def import_records(
    records: Sequence[Record], source: Path, out: Path, options: RecordOptions
) -> Iterator[RecordCandidate]:
    clones = {repo: find_clone(options.repos, repo) for repo in {one.repo for one in records} if options.repos}
    hidden = [out, source, cache_root(), *(clone for clone in clones.values() if clone)]
    sandbox = open_sandbox(options.sandbox, hidden)
    written = 0
    with cache_in_use(), staging_folder(out) as staging, closing(Builds(sandbox)) as builds:
        log = SkipLog(out)
        importer = _Importer(out, staging, sandbox, builds, log, options, clones)
        with closing(on_every_core(importer.try_record, records, sandbox)) as candidates:
            for _, candidate in candidates:
                if candidate.task:
                    (staging / candidate.task).rename(out / candidate.task)
                    builds.keep(candidate.task)
                    written += 1
                elif candidate.fingerprint:
                    builds.discard(candidate.source)
                    skip = Skip(
                        candidate.reason, candidate.detail, output=candidate.output, is_final=candidate.is_final
                    )
                    log.add(candidate.source, candidate.fingerprint, skip)
                yield candidate
                if written == options.limit:
                    return


@dataclass(frozen=True)
class _Importer:
    out: Path
    staging: Path
    sandbox: Sandbox
    builds: Builds
    log: SkipLog
    options: RecordOptions
    clones: dict[str, Path | None]

    def try_record(self, record: Record) -> RecordCandidate:
        name = record.instance_id
        if (self.out / name).exists():
            return RecordCandidate(name, reason=ALREADY_THERE)
        repo = self.clones[record.repo] if self.options.repos else f"https://github.com/{record.repo}.git"
        if not repo:
            return RecordCandidate(name, reason="has no clone in --repos", detail=record.repo)
        try:
            settings: dict[str, Any] = _labels(record) | {"source": {"repo": str(repo), "commit": record.base_commit}}
            settings |= task_tables(record)
        except (NoSetup, ValueError) as error:
            return RecordCandidate(name, reason="has no usable set-up", detail=str(error))
        settings["verify"]["timeout_seconds"] = self.options.timeout_seconds
        fingerprint = cache_key(record.model_dump(), settings, self.sandbox.name)
        if not self.options.retry and (skip := self.log.recall(fingerprint)):
            return RecordCandidate(name, reason=skip.reason, detail="in an earlier import; --retry tries it again")
        return replace(self._verify(record, settings), fingerprint=fingerprint)

    def _verify(self, record: Record, settings: dict[str, Any]) -> RecordCandidate:
        name, folder = record.instance_id, self.staging / record.instance_id
        write_files(folder, _task_files(record) | {"task.toml": dump_toml(settings)})
        try:
            task = load_task(folder)
        except UsageError as error:
            return RecordCandidate(name, reason="is not complete", detail=str(error).partition(": ")[2])
        try:
            task = self.builds.build(task)
        except BuildError as error:
            return RecordCandidate(
                name, reason="does not build", detail=error.cause, output=error.output, is_final=not error.is_transient
            )
        gold = try_fix(task, task.solution, self.sandbox)
        if gold.disk_was_full:
            raise MachineError(DISK_FULL)
        if gold.timed_out:
            return RecordCandidate(name, reason="takes longer than --timeout-seconds")
        if not gold.passed.intersection(record.fail_to_pass):
            return RecordCandidate(name, reason="passes no FAIL_TO_PASS test with the gold patch", output=gold.output)

        listed = {*record.fail_to_pass, *record.pass_to_pass}
        expected = listed & gold.passed
        settings["verify"]["timeout_seconds"] = max(LEAST_TIMEOUT_SECONDS, ceil(TIMEOUT_FACTOR * gold.seconds))
        write_files(folder, {"task.toml": dump_toml(settings), "expected.json": json.dumps(sorted(expected), indent=0)})
        [(_, check)] = check_tasks([load_task(folder)], self.sandbox)
        if check.problem:
            problem, _, output = check.problem.partition("\n")
            return RecordCandidate(name, reason="does not verify", detail=problem.partition(". ")[0], output=output)
        return RecordCandidate(
            name,
            name,
            tests=len(expected),
            dropped=len(listed - expected),
            dropped_fail_to_pass=len(set(record.fail_to_pass) - expected),
        )


def _labels(record: Record) -> dict[str, Any]:
    labels: dict[str, Any] = {"kind": "bugfix", "tags": ["swe-bench", record.repo.partition("/")[2].lower()]}
    if minutes := HAND_MINUTES.get(record.difficulty):
        labels |= {"hand_minutes": minutes, "difficulty": "hard" if minutes > 60 else "routine"}
    return labels


def _task_files(record: Record) -> dict[str, str]:
    statement = record.problem_statement.strip()
    patches = {"solution.patch": record.patch, "tests.patch": record.test_patch}
    files = {name: patch.removesuffix("\n") + "\n" for name, patch in patches.items()}
    return files | {"instruction.md": f"{_REQUEST}\n\n{statement}\n" if statement else ""}
