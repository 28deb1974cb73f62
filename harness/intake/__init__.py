"""Making tasks from other things: a git history, HumanEval, Exercism exercises."""

from harness.intake.drafts import Attempt
from harness.intake.importing import import_tasks
from harness.intake.mining import MiningOptions, mine

__all__ = ["Attempt", "MiningOptions", "import_tasks", "mine"]
