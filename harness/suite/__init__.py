"""Tasks on disk: finding, loading and hashing them."""

from harness.suite.files import content, files_in, lay_over, remove_within
from harness.suite.finding import load_suite
from harness.suite.parcel import Parcel
from harness.suite.task import Fix, Task, VerifySettings, load_task

__all__ = [
    "Fix",
    "Parcel",
    "Task",
    "VerifySettings",
    "content",
    "files_in",
    "lay_over",
    "load_suite",
    "load_task",
    "remove_within",
]
