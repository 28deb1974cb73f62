"""Making tasks from other things: a git history, SWE-bench, HumanEval, Exercism exercises."""

from harness.taskgen.mining import MiningOptions, mine
from harness.taskgen.published import import_tasks
from harness.taskgen.skips import SKIPPED_FILE
from harness.taskgen.staging import ALREADY_THERE, NO_SOURCE, NO_TEST, NOT_TRIED, Candidate
from harness.taskgen.swe_bench import RecordCandidate, RecordOptions, import_records
from harness.taskgen.swe_records import holds_records, read_records

__all__ = [
    "ALREADY_THERE",
    "NOT_TRIED",
    "NO_SOURCE",
    "NO_TEST",
    "SKIPPED_FILE",
    "Candidate",
    "MiningOptions",
    "RecordCandidate",
    "RecordOptions",
    "holds_records",
    "import_records",
    "import_tasks",
    "mine",
    "read_records",
]
