"""Making tasks from other things: a git history, HumanEval, Exercism exercises."""

from harness.taskgen.mining import MiningOptions, mine
from harness.taskgen.published import import_tasks
from harness.taskgen.staging import Attempt

__all__ = ["Attempt", "MiningOptions", "import_tasks", "mine"]
