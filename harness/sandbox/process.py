"""Starting a command, capping its time and output, and leaving nothing of it behind."""

import contextlib
import os
import select
import signal
import subprocess
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass

from harness.sandbox.view import View
from harness.sandbox.workspace import Workspace

MEMORY_BYTES = 2 * 2**30
ADDRESS_SPACE_BYTES = 16 * 2**30  # wider, since Node, Go and Java reserve far more than they use
FILE_BYTES = 256 * 2**20
OUTPUT_BYTES = 16 * 2**20

# POSIX counts file size in blocks of 512 bytes. A limit that is already lower stays. The lower priority leaves the
# CPU to the process that times the streams.
_CAPPED = (
    f"{{ ulimit -d {MEMORY_BYTES // 1024}; ulimit -v {ADDRESS_SPACE_BYTES // 1024}; ulimit -f {FILE_BYTES // 512}; "
    'ulimit -c 0; } 2>/dev/null; exec nice -n 10 "$@"'
)


@dataclass(frozen=True)
class Completed:
    exit_code: int
    output: str
    """Standard output and error together."""
    seconds: float
    """Without the wait for a free core."""
    timed_out: bool = False
    flooded: bool = False


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Sandbox:
    """Caps and a clean environment, but no walls. Subclasses add those."""

    name = "none"

    def __init__(self, view: View) -> None:
        self.view = view
        self._cores = threading.Semaphore(cores())
        self._closed = False

    def visible_root(self, workspace: Workspace) -> str:
        """Where a command finds the workspace."""
        return str(workspace.root)

    def visible_scratch(self, workspace: Workspace) -> str:
        return str(workspace.scratch)

    def wrap(self, argv: list[str], workspace: Workspace) -> list[str]:
        return argv

    def stop(self, process: subprocess.Popen[bytes]) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)

    def close(self) -> None:
        """Cut short whatever is running or waiting to run."""
        self._closed = True

    def environment(self, workspace: Workspace) -> dict[str, str]:
        scratch = self.visible_scratch(workspace)
        return {
            "PATH": self.view.path,
            "HOME": scratch,
            "TMPDIR": scratch,
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            "NO_COLOR": "1",
            # A cached module can outlive an edit made in the same second.
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONHASHSEED": "0",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        }

    def run(self, argv: Sequence[str], workspace: Workspace, timeout: float) -> Completed:
        """Blocks, so call it from a thread. No more commands run at once than there are cores."""
        with self._cores:
            started = time.perf_counter()
            with subprocess.Popen(
                self.wrap(["/bin/sh", "-c", _CAPPED, "sh", *argv], workspace),
                cwd=workspace.root,
                env=self.environment(workspace),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            ) as process:
                try:
                    output, timed_out = self._collect(process, started + timeout)
                finally:
                    self.stop(process)
            seconds = time.perf_counter() - started
        text = output.decode(errors="replace")
        return Completed(process.returncode, text, seconds, timed_out, flooded=len(output) > OUTPUT_BYTES)

    def _collect(self, process: subprocess.Popen[bytes], deadline: float) -> tuple[bytearray, bool]:
        assert process.stdout
        pipe, output = process.stdout.fileno(), bytearray()
        poll = select.poll()
        poll.register(pipe, select.POLLIN)
        while len(output) <= OUTPUT_BYTES:
            if self._closed or time.perf_counter() > deadline:
                return output, True
            if poll.poll(50):
                if data := os.read(pipe, 2**16):
                    output += data
                    continue
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(0.05)
            elif process.poll() is not None and poll.poll(0):
                continue  # it wrote and ended between the two looks
            if process.poll() is not None:  # a background child may hold the pipe open for ever
                break
        return output, False
