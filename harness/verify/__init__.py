"""Verifying a workspace with a task's hidden tests."""

from harness.verify.diff import Changes, changes
from harness.verify.hidden_tests import TestRun, run_hidden_tests
from harness.verify.logs import find_log_parser
from harness.verify.outcome import Verification, verify_copy, verify_work
from harness.verify.sandboxing import describe_python, python_needs, sandbox_for_tasks
from harness.verify.swebench_package import swebench_module
from harness.verify.symptom import Symptom, find_symptom
from harness.verify.task_check import UNTOUCHED, Expected, TaskCheck, check_task, check_tasks, try_fix
from harness.verify.workspaces import apply_fix, changed_files, new_workspace

__all__ = [
    "UNTOUCHED",
    "Changes",
    "Expected",
    "Symptom",
    "TaskCheck",
    "TestRun",
    "Verification",
    "apply_fix",
    "changed_files",
    "changes",
    "check_task",
    "check_tasks",
    "describe_python",
    "find_log_parser",
    "find_symptom",
    "new_workspace",
    "python_needs",
    "run_hidden_tests",
    "sandbox_for_tasks",
    "swebench_module",
    "try_fix",
    "verify_copy",
    "verify_work",
]
