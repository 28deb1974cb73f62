"""Judging a workspace by a task's hidden tests."""

from harness.verify.changes import Changes, changes
from harness.verify.hidden_tests import TestRun, run_hidden_tests
from harness.verify.proof import UNTOUCHED, Proof, on_every_core, prove, prove_all, try_fix
from harness.verify.setup import describe_python, new_workspace, python_needs, sandbox_for_tasks

__all__ = [
    "UNTOUCHED",
    "Changes",
    "Proof",
    "TestRun",
    "changes",
    "describe_python",
    "new_workspace",
    "on_every_core",
    "prove",
    "prove_all",
    "python_needs",
    "run_hidden_tests",
    "sandbox_for_tasks",
    "try_fix",
]
