"""When each token is due: a queue for a place in the batch, prefill, then steps that slow as the batch grows."""

import asyncio
import contextlib
import time
from collections.abc import AsyncGenerator

from harness.config import MockProfile
from harness.mock.encoders import Events, Json

MAX_EVENTS_PER_WRITE = 64


class Batch:
    """The requests that one simulated model is working on."""

    def __init__(self, profile: MockProfile) -> None:
        self._profile = profile
        self._places = asyncio.Semaphore(profile.max_batch) if profile.max_batch else None
        self._size = 0

    async def paced(self, events: Events, input_tokens: int, received: float) -> AsyncGenerator[list[Json]]:
        """The events that are due. Times are reckoned from the request, so lateness never adds up."""
        profile, queued = self._profile, self._places is not None and self._places.locked()
        async with self._places or contextlib.nullcontext():
            prefill = input_tokens / profile.prefill_tokens_per_second if profile.prefill_tokens_per_second else 0
            next_at = (max(time.perf_counter(), received) if queued else received) + profile.ttft_seconds + prefill
            due: list[Json] = []
            self._size += 1
            try:
                for is_token, event in events:
                    if is_token:
                        if next_at > time.perf_counter() or len(due) >= MAX_EVENTS_PER_WRITE:
                            yield due
                            due = []
                            await asyncio.sleep(next_at - time.perf_counter())
                        next_at += (1 + profile.batch_slowdown * (self._size - 1)) / profile.tokens_per_second
                    due.append(event)
            finally:
                self._size -= 1
        yield due
