"""How long a command waited for a core that other work on this machine was using.

Linux counts the time that each thread spends ready but not running. Sleeping and waiting for input add nothing to it.
A thread's count is lost when it ends, so sampling gives too little for very short processes.
"""

import os
import time
from contextlib import suppress
from functools import cache

SAMPLE_SECONDS = 0.1


@cache
def can_measure() -> bool:
    try:
        _read(f"/proc/self/task/{os.getpid()}/children")
        return int(_read("/proc/self/schedstat").split()[2]) > 0 and _busy_ticks() > 0
    except (OSError, IndexError, ValueError, AttributeError):  # the last is where it is not Linux
        return False


class Contention:
    """Follows one process and its descendants."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._sampled_at = time.perf_counter()
        self._busy_before = _busy_ticks()
        self._delays_ns: dict[str, int] = {}
        self._delayed_seconds = self._others_seconds = 0.0

    @property
    def seconds(self) -> float:
        """A command's threads also delay one another, so this is at most what other work took of each core."""
        return max(min(self._delayed_seconds, self._others_seconds), 0)

    def sample(self) -> None:
        """Call it as often as you like while the command runs."""
        if time.perf_counter() - self._sampled_at < SAMPLE_SECONDS:
            return
        self._sampled_at = time.perf_counter()
        delays_ns, own_ticks = _process_tree(self._pid)
        if not delays_ns:
            return
        # Threads wait side by side, so only the longest wait counts.
        longest_ns = max(delay - self._delays_ns.get(thread, 0) for thread, delay in delays_ns.items())
        self._delayed_seconds += max(longest_ns, 0) / 1e9
        self._delays_ns |= delays_ns
        others_ticks = _busy_ticks() - self._busy_before - own_ticks
        self._others_seconds = others_ticks / os.sysconf("SC_CLK_TCK") / len(os.sched_getaffinity(0))


def _process_tree(root: int) -> tuple[dict[str, int], int]:
    """Each thread's delay so far, and the CPU time of them all, with that of the children that have ended."""
    delays_ns, ticks, pending = {}, 0, [root]
    while pending:
        pid = pending.pop()
        with suppress(OSError, IndexError):  # it has just ended
            ticks += sum(map(int, _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()[11:15]))
            for thread in os.listdir(f"/proc/{pid}/task"):
                delays_ns[thread] = int(_read(f"/proc/{pid}/task/{thread}/schedstat").split()[1])
                pending += map(int, _read(f"/proc/{pid}/task/{thread}/children").split())
    return delays_ns, ticks


def _busy_ticks() -> int:
    """Of the cores that this process may use: user, nice, system and interrupt time."""
    cores = {b"cpu%d" % core for core in os.sched_getaffinity(0)}
    rows = (line.split() for line in _read("/proc/stat").splitlines() if line.startswith(b"cpu"))
    return sum(int(row[column]) for row in rows if row[0] in cores for column in (1, 2, 3, 6, 7))


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.readall()
