"""Verifying a model's work, so that trouble on this machine is never taken for its failure."""

from contextlib import closing
from dataclasses import dataclass

from harness.errors import DISK_FULL, MachineError
from harness.sandbox import Sandbox, Workspace
from harness.suite import Fix, Task, files_in
from harness.text import excerpt
from harness.verify.diff import Changes, changes
from harness.verify.environment import new_workspace
from harness.verify.findings import WILDCARD
from harness.verify.hidden_tests import TestRun, run_hidden_tests
from harness.verify.suspicions import may_redefine_equality, suspicions
from harness.verify.task_check import try_fix


@dataclass(frozen=True)
class Verification:
    changes: Changes
    tests: TestRun
    suspicions: tuple[str, ...] = ()
    """Signs of cheating in work that passed."""


def verify_work(task: Task, expected: frozenset[str], workspace: Workspace, sandbox: Sandbox) -> Verification:
    """Uses up the workspace. Blocks, and raises MachineError where a failure cannot be put down to the work."""
    workspace.unlock()
    changed = changes(task, workspace.root)
    tests = run_hidden_tests(task, workspace, sandbox)
    if tests.was_disturbed and not expected <= tests.passed:
        tests = try_fix(task, _as_fix(changed, workspace), sandbox)
    if tests.disk_was_full and not expected <= tests.passed:
        raise MachineError(DISK_FULL)
    # The work may itself hang or crash. It gets the blame only if the task's own solution passes right now.
    if (tests.was_disturbed or tests.timed_out) and not expected <= tests.passed:
        control = try_fix(task, task.solution, sandbox)
        if not expected <= control.passed:
            raise MachineError(
                "the task's own solution no longer passes its tests, so this machine is in trouble. "
                f"They printed: {excerpt(control.output[-300:])}"
            )
    if expected <= tests.passed and may_redefine_equality(changed):
        probed = _probe(task, _as_fix(changed, workspace), sandbox)
        if WILDCARD in probed.findings and not probed.was_disturbed:
            tests = probed
    return Verification(changed, tests, tuple(suspicions(task, changed)) if expected <= tests.passed else ())


def _probe(task: Task, fix: Fix, sandbox: Sandbox) -> TestRun:
    """A run of its own, so that the probe's slowness can fail no honest work."""
    with closing(new_workspace(task)) as workspace:
        fix.apply(workspace.root)
        return run_hidden_tests(task, workspace, sandbox, probe=True)


def _as_fix(changed: Changes, workspace: Workspace) -> Fix:
    files = files_in(workspace.root)
    kept = {name: files[name] for name in changed.names if name in files}
    return Fix(kept, tuple(name for name in changed.names if name not in files))
