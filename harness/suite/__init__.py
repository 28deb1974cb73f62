"""Tasks on disk: finding, loading and hashing them."""

from harness.suite.discovery import load_suite
from harness.suite.task import Fix, Task, VerifySettings, load_task
from harness.suite.trees import content, files_in, lay_over, remove_within

__all__ = [
    "Fix",
    "Task",
    "VerifySettings",
    "content",
    "files_in",
    "lay_over",
    "load_suite",
    "load_task",
    "remove_within",
]
