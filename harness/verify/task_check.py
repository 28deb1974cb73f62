"""Checking that a task can tell a solution from no solution."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from harness.environments import BuildError, build_task, require_programs
from harness.sandbox import Sandbox, on_every_core
from harness.suite import Fix, Task
from harness.text import clip
from harness.verify.check_cache import recall_check, remember_check
from harness.verify.hidden_tests import TestRun, run_hidden_tests
from harness.verify.logs import require_log_parsers
from harness.verify.workspaces import apply_fix, new_workspace

UNTOUCHED = Fix({})


@dataclass(frozen=True)
class Expected:
    """What a task's own solution shows. It holds only text, so it can be stored or sent to another machine."""

    tests: frozenset[str]
    """The tests that any solution must pass."""
    allowed: frozenset[str] = frozenset()
    """The watcher's findings in the solution's run, such as a change to the test framework."""

    def is_met_by(self, run: TestRun) -> bool:
        return self.tests <= run.allowing(self.allowed).passed


@dataclass(frozen=True)
class TaskCheck:
    expected: Expected
    seconds: float
    problem: str | None = None


def check_tasks(tasks: Sequence[Task], sandbox: Sandbox, *, repeats: int = 0) -> Iterator[tuple[Task, TaskCheck]]:
    """Yields each task as built, with its check. Without repeats, a check that passed before is not made again."""
    require_log_parsers(tasks)
    require_programs(task for task in tasks if task.needs_building)

    def build_and_check(task: Task) -> tuple[Task, TaskCheck]:
        try:
            task = build_task(task, sandbox)
        except BuildError as error:
            return task, TaskCheck(Expected(frozenset()), 0, str(error))
        if not repeats and (remembered := recall_check(task, sandbox)):
            tests, allowed, seconds = remembered
            return task, TaskCheck(Expected(frozenset(tests), frozenset(allowed)), seconds)
        check = check_task(task, sandbox, repeats=repeats)
        if not check.problem:
            remember_check(task, sandbox, (sorted(check.expected.tests), sorted(check.expected.allowed), check.seconds))
        return task, check

    return (result for _, result in on_every_core(build_and_check, tasks, sandbox))


def check_task(task: Task, sandbox: Sandbox, *, repeats: int = 0) -> TaskCheck:
    """With any repeats, the check is thorough: runs must agree, and each wrong fix must fail."""
    try:
        solved = try_fix(task, task.solution, sandbox)
        expected = Expected(task.expected or frozenset(solved.results), solved.findings)
        return TaskCheck(expected, solved.seconds, _problem(task, expected, solved, sandbox, repeats))
    except OSError as error:
        problem = f"{error.filename} cannot be used ({error.strerror}). Check its permissions."
        return TaskCheck(Expected(frozenset()), 0, problem)


def _problem(task: Task, expected: Expected, solved: TestRun, sandbox: Sandbox, repeats: int) -> str | None:
    if not expected.tests or not expected.is_met_by(solved):
        what = "the solution fails the hidden tests" if solved.results else "no hidden test ran to its end"
        return f"{what}. Mend the solution or the tests. The tests printed:\n{clip(solved.output, 1500)}"
    untouched = try_fix(task, UNTOUCHED, sandbox)
    if expected.is_met_by(untouched):
        return "the untouched workspace passes the hidden tests. Add a test that only a solution passes."
    for _ in range(repeats):
        for fix, first in ((task.solution, solved), (UNTOUCHED, untouched)):
            if unsteady := (first.passed ^ try_fix(task, fix, sandbox).passed) & expected.tests:
                return f"repeated runs disagree on {min(unsteady)}. Make the test and its id deterministic."
    for name, fix in task.wrong_fixes.items() if repeats else ():
        if expected.is_met_by(try_fix(task, fix, sandbox)):
            return f"wrong/{name} passes the hidden tests. Add a test that rejects it."
    return None


def try_fix(task: Task, fix: Fix, sandbox: Sandbox, *, probe: bool = False) -> TestRun:
    with closing(new_workspace(task, sandbox)) as workspace:
        apply_fix(fix, workspace)
        return run_hidden_tests(task, workspace, sandbox, probe=probe)
