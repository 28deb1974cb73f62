"""Making tasks from other things: a git history, SWE-bench, HumanEval, Exercism exercises."""

from harness.taskgen.mining import MiningOptions, mine
from harness.taskgen.published import import_tasks
from harness.taskgen.staging import Attempt
from harness.taskgen.swe_bench import SKIPPED_FILE, RecordAttempt, RecordOptions, import_records
from harness.taskgen.swe_records import holds_records, read_records

__all__ = [
    "SKIPPED_FILE",
    "Attempt",
    "MiningOptions",
    "RecordAttempt",
    "RecordOptions",
    "holds_records",
    "import_records",
    "import_tasks",
    "mine",
    "read_records",
]
