"""Who works on an episode: one configuration's model, or two that a route combines.

A router sees a task's labels and how the work is going. The hidden tests come only after it has finished.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import asdict, dataclass, field
from functools import partial

from harness.agent import prompts
from harness.agent.loop import Agent
from harness.agent.outside import Installation, OutsideAgent
from harness.agent.session import open_session, tools_of
from harness.agent.trajectory import Trajectory
from harness.config import Config, Route
from harness.endpoints import Endpoint
from harness.records import EndReason, Message, Request
from harness.sandbox import Sandbox, Workspace
from harness.suite import Task
from harness.text import clip
from harness.tools import Toolbox
from harness.verify import Changes, changed_files, changes


@dataclass
class Router:
    config: Config
    endpoints: Mapping[str, Endpoint]
    headers: Mapping[str, Mapping[str, str]]
    """For each endpoint."""
    installations: Mapping[str, Installation]
    sandbox: Sandbox
    on_request: Callable[[Request], None]
    permit: Callable[[str], Awaitable[None]]
    """Awaited before each request, with the name of its endpoint."""
    trajectory: Trajectory = field(default_factory=Trajectory)
    last_endpoint: Endpoint | None = None

    async def work(self, name: str, task: Task, workspace: Workspace) -> EndReason:
        route = self.config.configs[name].route
        if route is None:
            return (await self._converse(name, task.instruction, task, workspace))[0]
        self.trajectory.is_routed = True
        if route.by == "label":
            labels = {label.lower() for label in (task.settings.difficulty, task.settings.kind, *task.settings.tags)}
            chosen = route.fast if labels & {label.lower() for label in route.fast_labels} else route.full
            return (await self._converse(chosen, task.instruction, task, workspace))[0]
        if route.by == "delegation":
            return (await self._converse(route.full, task.instruction, task, workspace, helper=route.fast))[0]
        return await self._escalate(route, task, workspace)

    async def _escalate(self, route: Route, task: Task, workspace: Workspace) -> EndReason:
        reason, _ = await self._converse(route.fast, task.instruction, task, workspace, max_faults=route.max_faults)
        if self.trajectory.looks_done(reason):  # rightly or not: nothing here can tell
            return reason
        handover = prompts.HANDOVER.format(instruction=task.instruction, reason=reason.value)
        return (await self._converse(route.full, handover, task, workspace))[0]

    async def _converse(
        self,
        name: str,
        instruction: str,
        task: Task,
        workspace: Workspace,
        *,
        max_faults: int | None = None,
        helper: str | None = None,
        seconds: float | None = None,
    ) -> tuple[EndReason, str]:
        """A new conversation, with limits of its own. Returns how it ended, and the model's last words."""
        endpoint, limits, more = self.endpoints[name], self.config.run, ["delegate"] if helper else []
        if seconds is not None:
            limits = limits.model_copy(update={"max_episode_seconds": seconds})

        async def delegate(request: str, seconds_left: float) -> str:
            assert helper
            reason, words = await self._converse(helper, request, task, workspace, seconds=seconds_left)
            self.last_endpoint = endpoint
            return clip(prompts.HELPER_REPORT.format(reason=reason.value, words=words), limits.max_tool_output_chars)

        def on_request(request: Request) -> None:
            request.by = name if self.trajectory.is_routed else None
            self.on_request(request)

        # What another model left in the workspace is not this one's work.
        inherited = await asyncio.to_thread(_changes, task, workspace) if self.trajectory.turns else Changes([], "")

        def has_changed_files() -> bool:
            return _changes(task, workspace) != inherited

        self.last_endpoint, headers, permit = endpoint, self.headers.get(name, {}), partial(self.permit, name)
        if endpoint.config.has_outside_agent:
            where = endpoint, self.installations[name], headers, self.sandbox, workspace
            outside = OutsideAgent(*where, limits, self.trajectory, permit, on_request, has_changed_files, max_faults)
            return await outside.work(instruction), ""

        tools, strict = tools_of(endpoint.config, *more), endpoint.config.strict_tools
        toolbox = Toolbox(tools, workspace, self.sandbox, limits, strict)
        session = open_session(endpoint, headers, *more)
        session.on_request, session.before_request = on_request, permit
        conversation, system = self.trajectory.new_conversation(), endpoint.config.system_prompt or prompts.SYSTEM
        self.trajectory.messages.append(Message(role="system", text=system, conversation=conversation))
        self.trajectory.add_tools(map(asdict, tools.values()))
        agent = Agent(session, toolbox, limits, self.trajectory, max_faults, delegate, has_changed_files, conversation)
        try:
            return await agent.work(instruction), agent.last_words
        finally:
            self.trajectory.failed_attempts += session.failed_attempts
            await session.close()


def _changes(task: Task, workspace: Workspace) -> Changes | None:
    try:
        return changes(task, changed_files(task, workspace))
    except PermissionError:  # a model has locked a file, which is itself a change
        return None
