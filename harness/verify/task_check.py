"""Checking that a task can tell a solution from no solution."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from harness.sandbox import Sandbox, on_every_core
from harness.suite import Fix, Task
from harness.text import clip
from harness.verify.environment import new_workspace
from harness.verify.hidden_tests import TestRun, run_hidden_tests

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
    return on_every_core(lambda task: check_task(task, sandbox, repeats=repeats), tasks, sandbox)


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
        return f"{what}. Mend solution/ or tests/. The tests printed:\n{clip(solved.output, 1500)}"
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
    with closing(new_workspace(task)) as workspace:
        fix.apply(workspace.root)
        return run_hidden_tests(task, workspace, sandbox, probe=probe)
