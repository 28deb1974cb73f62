"""Tasks from a git history: commits whose tests fail before them and pass after."""

import json
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.config.parsing import validate
from harness.errors import UsageError
from harness.sandbox import Layers, Sandbox, on_every_core, open_sandbox
from harness.suite import Task, VerifySettings, load_task
from harness.taskgen import commit_heuristics as heuristics
from harness.taskgen.git import Blob, Commit, Repository
from harness.taskgen.staging import Attempt, drafts_folder, slug, to_toml, write_files
from harness.text import excerpt
from harness.verify import UNTOUCHED, describe_python, python_needs, try_fix

MAX_CHANGED_LINES = 1000
MAX_FAILING_IN_A_ROW = 15
JUNIT = ".breakeven-junit.xml"
_NO_TEST_PASSES = "no test passes after it"


@dataclass(frozen=True)
class MiningOptions:
    limit: int
    python: str | None
    command: str | None
    junit: str | None
    changed_tests_only: bool
    include: tuple[str, ...]
    timeout_seconds: float
    sandbox: str
    readable: tuple[Path, ...]


class Skip(Exception):
    def __init__(self, reason: str, detail: str = "") -> None:
        self.reason, self.detail = reason, detail


def mine(path: Path, out: Path, options: MiningOptions) -> Iterator[Attempt]:
    """An attempt on each commit, newest first, until there are enough tasks."""
    repository = Repository(path)
    commits, runner = repository.commits(), _test_runner(options)
    if absent := [name for name in options.include if not _is_file_in(path, name)]:
        raise UsageError(f"--include {absent[0]}: no such file in {path}. Give its path from the repository's root.")
    python = Path(runner.get("python") or sys.executable)
    packages = heuristics.import_layout(repository.tree(commits[0].id))[1]
    shown, copies = python_needs(python, packages)
    sandbox = open_sandbox(options.sandbox, [out, path, *copies], options.readable, shown)
    written = failing_in_a_row = 0
    with drafts_folder(out) as staging:
        miner = _Miner(repository, out, staging, options, runner, sandbox)
        with closing(on_every_core(miner.attempt, commits, sandbox)) as attempts:
            for _, attempt in attempts:
                if attempt.task:
                    (staging / attempt.task).rename(out / attempt.task)
                    written += 1
                    failing_in_a_row = 0
                yield attempt
                if attempt.reason == _NO_TEST_PASSES:
                    failing_in_a_row += 1
                if written == options.limit:
                    return
                if failing_in_a_row == MAX_FAILING_IN_A_ROW:
                    advice = (
                        "The tests do not run here. If a dependency is missing, name an interpreter that has it with "
                        "--python; if a generated file is, add it with --include."
                    )
                    yield Attempt("all older commits", reason="were not tried", detail=advice)
                    return


def _is_file_in(folder: Path, name: str) -> bool:
    return not os.path.isabs(name) and ".." not in Path(name).parts and (folder / name).is_file()


def _test_runner(options: MiningOptions) -> dict[str, Any]:
    """The [verify] settings that every task will share."""
    python, command, junit = options.python, options.command, options.junit
    if command and not junit:
        if "{junit}" not in command and "pytest" not in command:
            raise UsageError(
                "--test-command must write a JUnit file. Put {junit} in it, or name the file with --junit."
            )
        if "{junit}" not in command:
            command += " --junitxml={junit}"
        junit = JUNIT
    if command and (program := re.match(r"(\S*/)(python[\d.]*|pytest)\s", command)):
        # The sandbox must show that environment, and a relative path would mean something else in a workspace.
        python, command = python or f"{program[1]}python", command.removeprefix(program[1])
    if python:
        python = os.path.abspath(shutil.which(os.path.expanduser(python)) or python)
        describe_python(Path(python))
        if not command and subprocess.run([python, "-I", "-B", "-c", "import pytest"], capture_output=True).returncode:
            raise UsageError(f"{python}: has no pytest. Install it there, or give --test-command.")
    runner = {
        "python": python,
        "command": command and command.replace("{junit}", shlex.quote(junit or "")),
        "junit": junit,
    }
    validate(VerifySettings, runner, "the test options")
    return runner


@dataclass(frozen=True)
class _Miner:
    repository: Repository
    out: Path
    staging: Path
    options: MiningOptions
    runner: dict[str, Any]
    sandbox: Sandbox

    def attempt(self, commit: Commit) -> Attempt:
        subject = commit.message.partition("\n")[0]
        source, name = f"{commit.id[:8]} {excerpt(subject, 50)}", f"{commit.id[:8]}-{slug(subject, 40)}".strip("-")
        try:
            return Attempt(source, name, detail=self._make(commit, self.staging / name))
        except Skip as skip:
            shutil.rmtree(self.staging / name, ignore_errors=True)
            return Attempt(source, reason=skip.reason, detail=skip.detail)

    def _make(self, commit: Commit, folder: Path) -> str:
        """Write the task, and return why it is thin, if it is."""
        changed = self._changes(commit)
        if (self.out / folder.name).exists():
            raise Skip("is already there")
        before, after = self.repository.tree(commit.parents[0]), self.repository.tree(commit.id)
        verify = self._verify_settings(before, after, changed)
        tests = {
            name.removeprefix(f"{verify['tests_at']}/"): blob
            for name, blob in after.items()
            if heuristics.is_test(name)
        }
        fixed = [name for name in changed if not heuristics.is_test(name)]
        touched = {*changed, *(name.removeprefix(f"{verify['tests_at']}/") for name in changed)}
        for part, files in (
            ("workspace", before),
            ("tests", tests),
            ("solution", {n: after[n] for n in fixed if n in after}),
        ):
            (folder / part).mkdir(parents=True)
            # What the commit touched is what someone may edit, so those files are the task's own.
            self.repository.check_out({n: blob for n, blob in files.items() if n in touched}, folder / part)
            self.repository.check_out(
                {n: blob for n, blob in files.items() if n not in touched}, folder / part, self.staging / ".shared"
            )
        generated = {Path(name).as_posix(): self.repository.path / name for name in self.options.include}
        for name in generated.keys() - before.keys():
            Layers(folder / "workspace").put(name, generated[name].resolve())

        text = heuristics.instruction(commit.message)
        sides = (
            (before, heuristics.is_source),
            (after, heuristics.is_source),
            (before, heuristics.is_test),
            (after, heuristics.is_test),
        )
        thin = heuristics.why_thin(text, *(self._text(tree, filter(wanted, changed)) for tree, wanted in sides))
        sources = {name: lines for name, lines in changed.items() if heuristics.is_source(name)}
        labels = {
            "kind": heuristics.kind(text),
            "difficulty": "hard" if sum(sources.values()) > 60 or len(sources) > 2 else "routine",
            "hand_minutes": min(5 * round((15 + sum(sources.values()) / 2) / 5), 240),
            "tags": ["mined", "thin"] if thin else ["mined"],
            "solution_deletes": [name for name in fixed if name not in after and name in before],
        }
        write_files(folder, {"instruction.md": f"{text}\n", "task.toml": _task_toml(commit, thin, labels, verify)})
        try:
            expected, seconds = self._measure(load_task(folder))
        except UsageError as error:
            raise Skip("makes an incomplete task", str(error).partition(": ")[2]) from None
        verify["timeout_seconds"] = max(60, math.ceil(10 * seconds))
        verify["python"] = self._portable(verify["python"], self.out.resolve() / folder.name)
        write_files(
            folder,
            {
                "expected.json": json.dumps(sorted(expected), indent=0),
                "task.toml": _task_toml(commit, thin, labels, verify),
            },
        )
        return thin

    def _portable(self, python: str | None, task: Path) -> str | None:
        """Relative where one project holds both, so that the tasks work in any checkout of it."""
        for project in (self.repository.path.resolve(), Path.cwd()):
            if (
                python
                and project != Path(project.anchor)
                and all(Path(one).is_relative_to(project) for one in (python, task))
            ):
                return os.path.relpath(python, task)
        return python

    def _changes(self, commit: Commit) -> dict[str, int]:
        if len(commit.parents) != 1:
            raise Skip("is a merge" if commit.parents else "has no parent")
        changed = self.repository.changed_lines(commit)
        if not any(map(heuristics.is_source, changed)):
            raise Skip("changes no source")
        if not any(map(heuristics.is_test, changed)):
            raise Skip("changes no test")
        lines = sum(lines for name, lines in changed.items() if heuristics.is_source(name))
        if lines > MAX_CHANGED_LINES:
            raise Skip("is too large", f"{lines:,} lines of source, and the limit is {MAX_CHANGED_LINES:,}")
        return changed

    def _verify_settings(
        self, before: dict[str, Blob], after: dict[str, Blob], changed: dict[str, int]
    ) -> dict[str, Any]:
        in_one_folder = all(name.startswith("tests/") for name in after if heuristics.is_test(name))
        modules = [name for name in after if heuristics.is_test(name) and heuristics.is_test_module(name)]
        run = [name for name in modules if name in changed or not self.options.changed_tests_only]
        if not run and not self.runner["command"]:
            raise Skip("leaves no test file to run")
        import_paths, packages = heuristics.import_layout({*before, *after})
        return {
            **self.runner,
            "timeout_seconds": self.options.timeout_seconds,
            "tests_at": "tests" if in_one_folder else ".",
            "run": [] if self.runner["command"] or (in_one_folder and run == modules) else run,
            "pytest_config": None if self.runner["command"] else self._pytest_config(after),
            "import_paths": import_paths,
            "packages": packages,
        }

    def _pytest_config(self, tree: dict[str, Blob]) -> str | None:
        names = ("pytest.toml", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
        return next((name for name in names if re.search(r"(?m)^\[(tool[.:])?pytest", self._text(tree, [name]))), None)

    def _text(self, tree: dict[str, Blob], names: Iterable[str]) -> str:
        return b"\n".join(self.repository.read([tree[name] for name in names if name in tree])).decode(errors="replace")

    def _measure(self, task: Task) -> tuple[frozenset[str], float]:
        """The tests to expect, and how long they take."""
        after = try_fix(task, task.solution, self.sandbox)
        if not after.passed:
            lines = after.output.split("\n")
            cause = next((line for line in lines if line.startswith("E  ") or "error: " in line), lines[-1])
            raise Skip(_NO_TEST_PASSES, excerpt(cause.removeprefix("E "), 150))
        fixed = after.passed - try_fix(task, UNTOUCHED, self.sandbox).allowing(after.findings).passed
        if not fixed:
            raise Skip("no test fails before it and passes after")
        # Both again, to leave out what passes or fails only sometimes.
        steady = after.passed & try_fix(task, task.solution, self.sandbox).allowing(after.findings).passed
        flaky = fixed & try_fix(task, UNTOUCHED, self.sandbox).allowing(after.findings).passed
        if not (fixed & steady) - flaky:
            raise Skip("the tests that it fixes are flaky")
        return steady - flaky, after.seconds


def _task_toml(commit: Commit, thin: str, labels: dict[str, Any], verify: dict[str, Any]) -> str:
    notes = [
        f"Mined from commit {commit.id}.",
        "The labels and hand_minutes are guesses from its message and size: edit them.",
    ]
    if thin:
        notes.append(f"Thin: {thin}. Improve instruction.md, then remove the tag.")
    return "".join(f"# {note}\n" for note in notes) + to_toml(labels, verify)
