"""Proving that a task can tell a solution from no solution."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from harness.sandbox import Sandbox, Workspace, cores
from harness.suite import Task, lay_over
from harness.text import clip
from harness.verify.hidden_tests import TestRun, run_hidden_tests


@dataclass(frozen=True)
class Proof:
    expected: frozenset[str]
    """The tests that the solution passes, and so any solution must."""
    seconds: float
    problem: str | None = None


def prove_all(tasks: Sequence[Task], sandbox: Sandbox, *, thorough: bool = False) -> Iterator[tuple[Task, Proof]]:
    """In order, on every core. Thorough also tries each wrong fix."""
    pool = ThreadPoolExecutor(cores())
    try:
        yield from zip(tasks, pool.map(lambda task: _prove(task, sandbox, thorough), tasks), strict=True)
    except BaseException:
        sandbox.close()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _prove(task: Task, sandbox: Sandbox, thorough: bool) -> Proof:
    try:
        solved = _try(task, task.solution, sandbox)
        return Proof(solved.passed, solved.seconds, _problem(task, solved, sandbox, thorough))
    except OSError as error:
        return Proof(frozenset(), 0, f"{error.filename} cannot be used ({error.strerror}). Check its permissions.")


def _problem(task: Task, solved: TestRun, sandbox: Sandbox, thorough: bool) -> str | None:
    if not solved.passed or not all(solved.results.values()):
        what = "the solution fails the hidden tests" if solved.results else "no hidden test ran to its end"
        return f"{what}. Mend solution/ or tests/. The tests printed:\n{clip(solved.output, 1500)}"
    if solved.passed <= _try(task, {}, sandbox).passed:
        return "the untouched workspace passes the hidden tests. Add a test that only a solution passes."
    if thorough:
        for name, files in task.wrong_fixes.items():
            if solved.passed <= _try(task, files, sandbox).passed:
                return f"wrong/{name} passes the hidden tests. Add a test that rejects it."
    return None


def _try(task: Task, files: dict[str, Path], sandbox: Sandbox) -> TestRun:
    with closing(Workspace()) as workspace:
        lay_over(workspace.root, task.workspace)
        lay_over(workspace.root, files)
        return run_hidden_tests(task, workspace, sandbox)
