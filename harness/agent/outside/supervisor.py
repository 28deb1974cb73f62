"""One run of an outside agent's program: serve its requests, hold it to the limits, and see how it ends."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack

from harness.agent.outside import clock
from harness.agent.outside.log import Log
from harness.agent.trajectory import FINAL_STOPS
from harness.config import EndpointConfig, RunSettings
from harness.endpoints import Stop
from harness.errors import MachineError
from harness.proxy import Proxy, Relay
from harness.records import EndReason, Request
from harness.sandbox import KILLED, BackgroundCommand, Bridge
from harness.text import excerpt

START_SECONDS = 300
"""For its first request."""
MAX_SIDE_CALLS_A_TURN = 2
_POLL_SECONDS = 0.1


class LimitReached(Exception):
    def __init__(self, reason: EndReason) -> None:
        self.reason = reason


class Supervisor:
    """The proxy's Observer."""

    def __init__(
        self,
        config: EndpointConfig,
        limits: RunSettings,
        max_faults: int | None,
        permit: Callable[[], Awaitable[None]],
        charge: Callable[[Request], None],
    ) -> None:
        self._config, self._limits, self._max_faults = config, limits, max_faults
        self._permit, self._charge = permit, charge
        self.log = Log(config.preset, limits.max_tool_output_chars)
        self._wait = clock.RunningWait()
        self._stopped_by: Exception | None = None
        self._refusal = ""
        self._contention_at_start = 0.0

    async def run(self, command: BackgroundCommand, bridge: Bridge, proxy: Proxy) -> None:
        self._command = command
        running = asyncio.create_task(asyncio.to_thread(command.run))
        async with AsyncExitStack() as stack:
            try:
                while not (running.done() or (listener := bridge.listener())):
                    await asyncio.wait([running], timeout=0.01)
                if not running.done():
                    assert listener
                    await stack.enter_async_context(proxy.serving(listener))
                while not running.done():
                    await asyncio.wait([running], timeout=_POLL_SECONDS)
                    self._check_limits()
            finally:
                command.stop()
                await asyncio.wait([running])
        running.result()

    def _check_limits(self) -> None:
        now, started_at = time.perf_counter(), self._command.started_at
        if self._command.ended_at:
            return
        if not self.log.relays and started_at and now - started_at > START_SECONDS:
            self.stop(MachineError(f"the agent made no request in {START_SECONDS} seconds. {self._last_words}"))
        # A request under way has the same deadline, and is given a moment to be recorded as cut.
        elif self.seconds_left <= (0 if all(relay.ended_at for relay in self.log.under_way) else -1):
            self.stop(LimitReached(EndReason.TIME_LIMIT))
        elif (failures := self._failures_in_a_row) and failures[-1] is self.log.steps[-1]:
            paused = sum(clock.failed_span(one, self.log.relays, now)[1] - (one.ended_at or now) for one in failures)
            if paused > self._config.max_retry_wait_seconds and failures[-1].error:
                self.stop(failures[-1].error)

    @property
    def _failures_in_a_row(self) -> list[Relay]:
        failures: list[Relay] = []
        for relay in filter(self.log.is_step, reversed(self.log.relays)):
            if relay.reply:
                break
            if relay.failure:
                failures.append(relay)
        return failures[::-1]

    @property
    def seconds_left(self) -> float:
        return self._limits.max_episode_seconds - self._wait.seconds(time.perf_counter())

    @property
    def contention_seconds(self) -> float | None:
        contention = self._command.contention
        return max(contention.seconds - self._contention_at_start, 0) if contention else None

    @property
    def needs_earlier_turns(self) -> bool:
        return bool(self._limits.budget_usd or self._limits.budget_tokens or self._max_faults)

    def arrived(self, relay: Relay) -> None:
        if not self.log.relays and self._command.contention:
            self._contention_at_start = self._command.contention.seconds
        self._command.release_core()
        self.log.add(relay)
        self._wait.add(relay)

    async def permit(self, relay: Relay) -> None:
        if self._stopped_by:
            raise self._stopped_by
        max_turns = self._limits.max_turns
        if self.log.turns >= max_turns or self.log.side_calls > MAX_SIDE_CALLS_A_TURN * max_turns:
            raise LimitReached(EndReason.TURN_LIMIT)
        if self._max_faults and self.log.faults >= self._max_faults:
            raise LimitReached(EndReason.FAULT_LIMIT)
        await self._permit()

    def charge(self, request: Request) -> None:
        self._charge(request)

    def ended(self, relay: Relay) -> None:
        self.log.record(relay)
        if relay.reply and relay.reply.stop in (Stop.DEADLINE, Stop.RUNAWAY):
            self.stop(LimitReached(FINAL_STOPS[relay.reply.stop]))
        is_hopeless = (relay.error and relay.error.fatal) or len(self._failures_in_a_row) > self._config.max_retries
        if relay.error and is_hopeless and not self.log.is_side_call(relay):
            self.stop(relay.error)

    def refused(self, reason: str) -> None:
        self._refusal = f"The proxy refused a request, because {reason}. "

    def stop(self, cause: Exception) -> None:
        self._stopped_by = self._stopped_by or cause
        self._command.stop()

    @property
    def _last_words(self) -> str:
        return f"{self._refusal}It printed: {excerpt(self._command.output[-500:], 500) or 'nothing'}"

    def end_reason(self) -> EndReason:
        """Raises where an outage or this machine ended it."""
        command = self._command
        if isinstance(self._stopped_by, LimitReached):
            return self._stopped_by.reason
        if self._stopped_by:
            raise self._stopped_by
        steps = [relay for relay in self.log.steps if relay.reply or (relay.error and relay.error.kind != "abandoned")]
        if steps and steps[-1].error:
            raise steps[-1].error
        if not steps or not steps[-1].reply:
            raise MachineError(f"the agent ended before the model had a turn. {self._last_words}")
        if command.exit_code in KILLED or (command.exit_code is None and not command.flooded):
            raise MachineError("the agent was killed from outside, perhaps for want of memory")
        last, preset = steps[-1].reply, self._config.preset
        if last.stop in FINAL_STOPS:
            return FINAL_STOPS[last.stop]
        if last.stop is Stop.LENGTH:
            return EndReason.OUTPUT_LIMIT
        if command.flooded or command.exit_code:
            return EndReason.CRASHED
        if preset and preset.gave_up and re.search(preset.gave_up, command.output):
            return EndReason.GAVE_UP
        return EndReason.REPLY
