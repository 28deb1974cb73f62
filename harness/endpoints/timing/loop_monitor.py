"""Measuring how late the event loop runs, since bytes are stamped that much too late."""

import asyncio
import time
from collections import deque
from collections.abc import Iterable

TICK_SECONDS = 0.004
_TIMER_SLACK = 0.0012  # an idle loop's timers are up to a millisecond late, though its sockets are not


class LoopMonitor:
    def __init__(self) -> None:
        self._stalls: deque[tuple[float, float]] = deque(maxlen=50_000)
        """When each late tick was due, and when it came."""
        self.one_at_a_time = asyncio.Lock()
        """Held while parsing. If every stream took a slice in each pass of the loop, the passes would be long."""
        self._loop = asyncio.get_running_loop()
        self._schedule()

    def _schedule(self) -> None:
        self._due = time.perf_counter() + TICK_SECONDS
        self._timer = self._loop.call_later(TICK_SECONDS, self._tick)

    def _tick(self) -> None:
        if (now := time.perf_counter()) > self._due + _TIMER_SLACK:
            self._stalls.append((self._due, now))
        self._schedule()

    def during(self, start: float, end: float, stamps: Iterable[float]) -> tuple[float, float]:
        """The longest stall between two moments, and the most that any of these stamps may have been late."""
        longest = at_stamps = 0.0
        stamps = tuple(stamps)
        for due, came in reversed(self._stalls):
            if came < start:
                break
            if due <= end:
                longest = max(longest, came - due)
                # Bytes that arrived during a stall are stamped just after it.
                if any(due <= stamp <= came + TICK_SECONDS for stamp in stamps):
                    at_stamps = max(at_stamps, came - max(due, start))
        return longest, at_stamps

    def close(self) -> None:
        self._timer.cancel()
