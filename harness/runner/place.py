"""Where episodes run."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from harness.agent import Finished
from harness.records import Charge
from harness.runner.events import Events
from harness.runner.plan import Slot
from harness.suite import Task

OnCharge = Callable[[Charge], None]


class Place(Protocol):
    def prepare(self, tasks: Sequence[Task], events: Events) -> str:
        """Checks all that can be checked before any money is spent. Returns the name of the sandbox."""

    def connected(self, on_charge: OnCharge) -> AbstractAsyncContextManager[None]:
        """Episodes can run inside this."""

    async def run(self, slot: Slot) -> Finished: ...

    def close(self) -> None:
        """Cuts short whatever is running. It may be called twice."""
