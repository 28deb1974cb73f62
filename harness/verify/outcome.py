"""Verifying a model's work, so that trouble on this machine is never taken for its failure."""

from contextlib import closing
from dataclasses import dataclass, replace

from harness.errors import DISK_FULL, MachineError
from harness.sandbox import Sandbox, Workspace
from harness.suite import Fix, Task
from harness.text import excerpt
from harness.verify.diff import Changes, changes
from harness.verify.findings import WILDCARD
from harness.verify.hidden_tests import TestRun, run_hidden_tests
from harness.verify.suspicions import may_redefine_equality, suspicions
from harness.verify.task_check import Expected, try_fix
from harness.verify.workspaces import changed_files, copy_of


@dataclass(frozen=True)
class Verification:
    changes: Changes
    tests: TestRun
    suspicions: tuple[str, ...] = ()
    """Signs of cheating in work that passed."""


def verify_copy(task: Task, expected: Expected, workspace: Workspace, sandbox: Sandbox) -> Verification:
    """For work that may go on: the hidden tests never enter its workspace."""
    with closing(copy_of(task, workspace, sandbox)) as copy:
        return verify_work(task, expected, copy, sandbox)


def verify_work(task: Task, expected: Expected, workspace: Workspace, sandbox: Sandbox) -> Verification:
    """Uses up the workspace. Blocks, and raises MachineError where a failure cannot be put down to the work."""
    workspace.unlock()
    work = changed_files(task, workspace)
    changed = changes(task, work)
    tests = run_hidden_tests(task, workspace, sandbox)
    if tests.was_disturbed and not expected.is_met_by(tests):
        tests = try_fix(task, _what_remains(work), sandbox)
    if tests.disk_was_full and not expected.is_met_by(tests):
        raise MachineError(DISK_FULL)
    # The work may itself hang or crash. It gets the blame only if the task's own solution passes right now.
    if (tests.was_disturbed or tests.timed_out) and not expected.is_met_by(tests):
        control = try_fix(task, task.solution, sandbox)
        if not expected.is_met_by(control):
            raise MachineError(
                "the task's own solution no longer passes its tests, so this machine is in trouble. "
                f"They printed: {excerpt(control.output[-300:])}"
            )
    if expected.is_met_by(tests) and may_redefine_equality(changed):
        is_cheating = _returns_wildcard(task, _what_remains(work), sandbox)
        if is_cheating and not _returns_wildcard(task, task.solution, sandbox):
            tests = replace(tests, findings=tests.findings | {WILDCARD})
    signs = suspicions(task, changed) if expected.is_met_by(tests) else []
    return Verification(changed, tests.allowing(expected.allowed), tuple(signs))


def _returns_wildcard(task: Task, fix: Fix, sandbox: Sandbox) -> bool:
    """A run of its own, so that the probe's slowness can fail no honest work."""
    return WILDCARD in try_fix(task, fix, sandbox, probe=True).findings


def _what_remains(work: Fix) -> Fix:
    """Installing the hidden tests removes files that could sway them."""
    return replace(work, files={name: path for name, path in work.files.items() if path.is_symlink() or path.is_file()})
