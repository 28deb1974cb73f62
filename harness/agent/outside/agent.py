"""Running an outside agent on one message: start it, serve its requests, hold it to the limits, and see how it ends."""

import asyncio
import re
import secrets
import tempfile
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

from harness.agent.outside import clock
from harness.agent.outside.installation import MEMORY_GB, Installation
from harness.agent.outside.launch import INSTRUCTION_FILE, can_resume, plan_launch
from harness.agent.outside.log import Log
from harness.agent.trajectory import FINAL_STOPS, Trajectory
from harness.config import RunSettings
from harness.endpoints import Endpoint, Stop
from harness.errors import MachineError
from harness.proxy import Proxy, Relay
from harness.records import EndReason, Request
from harness.sandbox import KILLED, BackgroundCommand, Bridge, Layers, Sandbox, Workspace
from harness.text import excerpt

START_SECONDS = 300
"""For its first request."""
MAX_SIDE_CALLS_A_TURN = 2
_LOOK_SECONDS = 0.1


class LimitReached(Exception):
    def __init__(self, reason: EndReason) -> None:
        self.reason = reason


@dataclass
class OutsideAgent:
    """One agent's conversation. Its home lasts from one message to the next."""

    endpoint: Endpoint
    installation: Installation
    headers: Mapping[str, str]
    sandbox: Sandbox
    workspace: Workspace
    limits: RunSettings
    trajectory: Trajectory
    permit: Callable[[], Awaitable[None]]
    charge: Callable[[Request], None]
    has_changed_files: Callable[[], bool]
    max_faults: int | None = None

    def __post_init__(self) -> None:
        self._home = Path(tempfile.mkdtemp(prefix="home-", dir=self.workspace.folder))
        self._conversations: dict[int, int] = {}

    @property
    def can_resume(self) -> bool:
        return can_resume(self.endpoint.config)

    async def work(self, message: str) -> EndReason:
        """Raises EndpointError if an outage ended it, whatever its exit code."""
        assert self.sandbox.bridge
        self.trajectory.agent, self.trajectory.agent_version = (
            self.endpoint.config.agent_name,
            self.installation.version,
        )
        watch = _Watch(self)
        with closing(self.sandbox.bridge()) as bridge:
            # Where other users of this machine can reach the port, only the agent knows the path.
            proxy = Proxy(self.endpoint, self.headers, watch, "" if bridge.is_private else f"/{secrets.token_hex(16)}")
            command = await asyncio.to_thread(self._command, message, bridge, proxy.base_path)
            try:
                await watch.run(command, bridge, proxy)
            finally:
                ended_at = command.ended_at or time.perf_counter()
                watch.log.write_into(self.trajectory, self._conversations, ended_at, watch.contention_seconds)
        reason = watch.ending(command)
        if reason is EndReason.CRASHED:
            self.trajectory.agent_output = command.output[-4000:]
        self.trajectory.left_no_work = reason.looks_done and not await asyncio.to_thread(self.has_changed_files)
        return reason

    def _command(self, message: str, bridge: Bridge, base_path: str) -> BackgroundCommand:
        runtime = self.workspace.runtime
        readable = (*runtime.readable, *self.installation.readable, *bridge.readable)
        runtime = replace(runtime, readable=readable, memory_gb=max(runtime.memory_gb, MEMORY_GB))
        view = self.workspace.for_agent(runtime, self._home)
        base_url, home = f"http://127.0.0.1:{bridge.port}{base_path}", self.sandbox.visible_home(view)
        resume = bool(self._conversations)
        launch = plan_launch(self.endpoint.config, self.installation.program, base_url, home, message, resume=resume)
        for name, text in {**launch.files, INSTRUCTION_FILE: message}.items():
            staged = self.workspace.folder / "staged"
            staged.write_text(text, encoding="utf-8")
            Layers(self._home).put(name, staged)  # which follows no link that the agent has left there
        view.runtime = replace(runtime, variables={**runtime.variables, **launch.env})
        argv = bridge.wrap([self.sandbox.shell, "-c", launch.command])
        return BackgroundCommand(self.sandbox, argv, view, bridge.descriptors)


class _Watch:
    """One run of the agent's program. It is the proxy's Observer."""

    def __init__(self, agent: OutsideAgent) -> None:
        self._agent, self._config, self._limits = agent, agent.endpoint.config, agent.limits
        self.log = Log(self._config.preset, agent.limits.max_tool_output_chars)
        self._wait = clock.RunningWait()
        self._cause: Exception | None = None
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
                    await asyncio.wait([running], timeout=_LOOK_SECONDS)
                    self._look()
            finally:
                command.stop()
                await asyncio.wait([running])
        running.result()

    def _look(self) -> None:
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
        return bool(self._limits.budget_usd or self._limits.budget_tokens or self._agent.max_faults)

    def arrived(self, relay: Relay) -> None:
        if not self.log.relays and self._command.contention:
            self._contention_at_start = self._command.contention.seconds
        self._command.release_core()
        self.log.add(relay)
        self._wait.add(relay)

    async def permit(self, relay: Relay) -> None:
        if self._cause:
            raise self._cause
        max_turns = self._limits.max_turns
        if self.log.turns >= max_turns or self.log.side_calls > MAX_SIDE_CALLS_A_TURN * max_turns:
            raise LimitReached(EndReason.TURN_LIMIT)
        if self._agent.max_faults and self.log.faults >= self._agent.max_faults:
            raise LimitReached(EndReason.FAULT_LIMIT)
        await self._agent.permit()

    def charge(self, request: Request) -> None:
        self._agent.charge(request)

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
        self._cause = self._cause or cause
        self._command.stop()

    @property
    def _last_words(self) -> str:
        return f"{self._refusal}It printed: {excerpt(self._command.output[-500:], 500) or 'nothing'}"

    def ending(self, command: BackgroundCommand) -> EndReason:
        if isinstance(self._cause, LimitReached):
            return self._cause.reason
        if self._cause:
            raise self._cause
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
