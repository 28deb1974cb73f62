"""Tasks on disk: finding, loading and hashing them."""

from harness.suite.discovery import load_suite
from harness.suite.snapshot import snapshots
from harness.suite.task import PARTS, Fix, Task, VerifySettings, load_task
from harness.suite.trees import content, files_in, lay_over, remove_within, walk

__all__ = [
    "PARTS",
    "Fix",
    "Task",
    "VerifySettings",
    "content",
    "files_in",
    "lay_over",
    "load_suite",
    "load_task",
    "remove_within",
    "snapshots",
    "walk",
]
