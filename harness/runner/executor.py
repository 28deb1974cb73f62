"""Where episodes run."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from harness.agent import Finished, Meter
from harness.runner.plan import Slot
from harness.runner.progress import Progress
from harness.suite import Task


class Executor(Protocol):
    def prepare(self, tasks: Sequence[Task], progress: Progress) -> str:
        """Checks all that can be checked before any money is spent. Returns the name of the sandbox."""

    def connected(self) -> AbstractAsyncContextManager[None]:
        """Episodes can run inside this."""

    async def run(self, slot: Slot, meter: Meter) -> Finished:
        """Raises BudgetSpent if the meter refuses a request."""

    def close(self) -> None:
        """Cuts short whatever is running. It may be called twice."""
