"""Verifying a suite of tasks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.config import Selection
from harness.suite import Task, load_suite
from harness.verify import TaskCheck, check_tasks, sandbox_for_tasks


@dataclass(frozen=True)
class Verification:
    sandbox_name: str
    checks: Iterator[tuple[Task, TaskCheck]]
    """The tests run as this is read, so that a caller can show each result at once."""


def verify_suite(
    sources: Sequence[str], selection: Selection, runs: int, sandbox_choice: str, readable: Sequence[Path]
) -> Verification:
    suite = load_suite(sources, Path(), selection)
    sandbox = sandbox_for_tasks(sandbox_choice, suite, readable=readable, optional=True)
    return Verification(sandbox.name, check_tasks(suite, sandbox, repeats=runs - 1))
