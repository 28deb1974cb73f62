"""When a configuration's next request may go. This waiting is the harness's, and is in none of the model's times."""

import asyncio
import time

from harness.config import EndpointConfig

FIRST_GAP_SECONDS = 0.1
LONGEST_GAP_SECONDS = 10
RECOVERY = 0.9
"""What is left of the gap after each request that was served."""


class RateLimiter:
    def __init__(self, config: EndpointConfig) -> None:
        self._config = config
        self._least_gap = 60 / config.requests_per_minute if config.requests_per_minute else 0
        self._gap = self._least_gap
        self._next_at = self._slowed_at = 0.0
        self._queue = asyncio.Lock()

    async def wait(self) -> float:
        """Returns when the request went."""
        async with self._queue:
            while (now := time.monotonic()) < self._next_at:
                await asyncio.sleep(self._next_at - now)
            self._next_at = now + self._gap
            return now

    def served(self) -> None:
        self._gap = max(self._gap * RECOVERY if self._gap > FIRST_GAP_SECONDS / 10 else 0, self._least_gap)

    def refused(self, sent_at: float, retry_after: float | None) -> None:
        """A 429 slows every episode of the configuration, and not only the one that met it."""
        if not self._config.max_retries:  # refusals are what is being counted
            return
        now = time.monotonic()
        if sent_at > self._slowed_at:  # requests that were already in flight tell nothing new
            self._gap = max(min(2 * self._gap, LONGEST_GAP_SECONDS), FIRST_GAP_SECONDS, self._least_gap)
            self._slowed_at = now
        if (retry_after or 0) <= self._config.max_retry_wait_seconds:
            self._next_at = max(self._next_at, now + (retry_after or self._gap))
