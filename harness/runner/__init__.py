"""Planning a run, scheduling its episodes and resuming it."""

from harness.runner.plan import Shard
from harness.runner.progress import Progress
from harness.runner.run import execute

__all__ = ["Progress", "Shard", "execute"]
