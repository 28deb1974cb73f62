"""Planning a run, scheduling its episodes and resuming it."""

from harness.runner.events import Events
from harness.runner.plan import Shard
from harness.runner.run import execute

__all__ = ["Events", "Shard", "execute"]
