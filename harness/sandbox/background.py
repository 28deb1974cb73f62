"""A command that runs for a whole attempt, and mostly waits: an outside agent."""

import os
import select
import subprocess
import threading
import time
from collections.abc import Sequence

from harness.sandbox.base import Sandbox
from harness.sandbox.contention import Contention, can_measure
from harness.sandbox.workspace import Workspace

KEPT_BYTES = 2**16
MAX_OUTPUT_BYTES = 2**30
"""Some agents print a whole message again for each token of it."""


class BackgroundCommand:
    """It holds a core only until `release_core`, since starting up is all of its own work that is heavy."""

    def __init__(self, sandbox: Sandbox, argv: Sequence[str], workspace: Workspace, descriptors: Sequence[int]) -> None:
        self.started_at: float | None = None
        self.ended_at: float | None = None
        self.exit_code: int | None = None
        """None if it was stopped."""
        self.flooded = False
        self.contention: Contention | None = None
        self._sandbox, self._argv, self._workspace, self._descriptors = sandbox, argv, workspace, descriptors
        self._tail = b""
        self._stopping = threading.Event()
        self._has_core = threading.Semaphore(0)

    @property
    def output(self) -> str:
        """The end of it."""
        return self._tail.decode(errors="replace")

    def run(self) -> None:
        """Blocks until it and everything that it started have ended."""
        self._sandbox.free_cores.acquire()
        self._has_core.release()
        try:
            self.started_at = time.perf_counter()
            with self._sandbox.start(self._argv, self._workspace, self._descriptors) as process:
                try:
                    self._follow(process)
                finally:
                    self.ended_at = time.perf_counter()
                    self._sandbox.stop(process)
        finally:
            self.release_core()

    def _follow(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdout
        pipe, size = process.stdout.fileno(), 0
        self.contention = Contention(process.pid) if can_measure() else None
        # Until it exits, and not to the end of the pipe, which a child that it left may hold open for ever.
        while self.exit_code is None and not (self._stopping.is_set() or self._sandbox.is_closed or self.flooded):
            self.exit_code = process.poll()
            if _is_readable(pipe, may_wait=self.exit_code is None):
                data = os.read(pipe, KEPT_BYTES)
                self._tail, size = (self._tail + data)[-KEPT_BYTES:], size + len(data)
                self.flooded = size > MAX_OUTPUT_BYTES
                if not data:
                    time.sleep(0.005)
            if self.contention:
                self.contention.sample()

    def release_core(self) -> None:
        if self._has_core.acquire(blocking=False):
            self._sandbox.free_cores.release()

    def stop(self) -> None:
        self._stopping.set()


def _is_readable(pipe: int, may_wait: bool) -> bool:
    poll = select.poll()
    poll.register(pipe, select.POLLIN)
    return bool(poll.poll(20 if may_wait else 0))
