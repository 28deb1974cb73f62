"""Tasks on disk: finding, loading and hashing them."""

from harness.suite.discovery import load_suite
from harness.suite.naming import is_test_module
from harness.suite.patches import read_patch
from harness.suite.settings import Source, TaskSettings, VerifySettings
from harness.suite.snapshot import snapshots
from harness.suite.task import PARTS, Environment, Fix, Task, load_task
from harness.suite.trees import INSTALLED, LITTER, content, files_in, walk

__all__ = [
    "INSTALLED",
    "LITTER",
    "PARTS",
    "Environment",
    "Fix",
    "Source",
    "Task",
    "TaskSettings",
    "VerifySettings",
    "content",
    "files_in",
    "is_test_module",
    "load_suite",
    "load_task",
    "read_patch",
    "snapshots",
    "walk",
]
