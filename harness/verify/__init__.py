"""Judging a workspace by a task's hidden tests."""

from harness.verify.changes import Changes, changes
from harness.verify.hidden_tests import TestRun, run_hidden_tests
from harness.verify.proof import Proof, prove_all

__all__ = ["Changes", "Proof", "TestRun", "changes", "prove_all", "run_hidden_tests"]
