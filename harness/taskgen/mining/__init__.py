"""Tasks from a git history: changes whose tests fail before them and pass after."""

from harness.taskgen.mining.history import mine
from harness.taskgen.mining.options import MiningOptions

__all__ = ["MiningOptions", "mine"]
