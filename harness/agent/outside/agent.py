"""An outside agent's conversation: for each message, its program is started behind a proxy of its own."""

import asyncio
import secrets
import tempfile
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from harness.agent.outside.installation import MEMORY_GB, Installation
from harness.agent.outside.launch import INSTRUCTION_FILE, can_resume, plan_launch
from harness.agent.outside.supervisor import Supervisor
from harness.agent.trajectory import Trajectory
from harness.config import RunSettings
from harness.endpoints import Endpoint
from harness.proxy import Proxy
from harness.records import EndReason, Request
from harness.sandbox import BackgroundCommand, Bridge, Layers, Sandbox, Workspace


@dataclass
class OutsideAgent:
    """Its home lasts from one message to the next."""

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
        config = self.endpoint.config
        self.trajectory.agent, self.trajectory.agent_version = config.agent_name, self.installation.version
        supervisor = Supervisor(config, self.limits, self.max_faults, self.permit, self.charge)
        with closing(self.sandbox.bridge()) as bridge:
            # Where other users of this machine can reach the port, only the agent knows the path.
            secret_path = "" if bridge.is_private else f"/{secrets.token_hex(16)}"
            proxy = Proxy(self.endpoint, self.headers, supervisor, secret_path)
            command = await asyncio.to_thread(self._command, message, bridge, proxy.base_path)
            try:
                await supervisor.run(command, bridge, proxy)
            finally:
                ended_at = command.ended_at or time.perf_counter()
                supervisor.log.write_into(self.trajectory, self._conversations, ended_at, supervisor.contention_seconds)
        reason = supervisor.end_reason()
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
