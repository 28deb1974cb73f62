"""Making tasks from other things: a git history, HumanEval, Exercism exercises."""

from harness.intake.drafts import Verdict
from harness.intake.importing import import_tasks
from harness.intake.mining import MiningOptions, mine

__all__ = ["MiningOptions", "Verdict", "import_tasks", "mine"]
