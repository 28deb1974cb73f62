"""Who works on an episode: one configuration's model, or two that a route combines.

A router sees a task's labels, how the work is going and the user's follow-ups. It never sees the hidden tests.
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
class _Conversation:
    name: str
    """Of its endpoint."""
    agent: Agent | OutsideAgent = field(init=False)
    inherited: Changes | None = field(default_factory=lambda: Changes([], ""))
    """What was in the workspace before its latest message, and so is not its answer to that."""


@dataclass
class Router:
    name: str
    task: Task
    workspace: Workspace
    config: Config
    endpoints: Mapping[str, Endpoint]
    headers: Mapping[str, Mapping[str, str]]
    """For each endpoint."""
    installations: Mapping[str, Installation]
    sandbox: Sandbox
    on_request: Callable[[Request], None]
    permit: Callable[[str], Awaitable[None]]
    """Awaited before each request, with the name of its endpoint."""
    trajectory: Trajectory

    def __post_init__(self) -> None:
        self.last_endpoint: Endpoint | None = None
        self._route = self.config.configs[self.name].route
        self._conversations: list[_Conversation] = []
        self.trajectory.is_routed = self._route is not None

    async def work(self) -> EndReason:
        """The first attempt."""
        route, task = self._route, self.task
        if route is None:
            return await self._begin(self.name, task.instruction)
        if route.by == "label":
            labels = {label.lower() for label in (task.settings.difficulty, task.settings.kind, *task.settings.tags)}
            chosen = route.fast if labels & {label.lower() for label in route.fast_labels} else route.full
            return await self._begin(chosen, task.instruction)
        if route.by == "delegation":
            return await self._begin(route.full, task.instruction, helper=route.fast)
        return await self._escalate(route)

    async def follow_up(self, feedback: str) -> EndReason:
        """In the same conversation, unless it goes to another model or the agent cannot resume one."""
        current = self._current
        name = self._route.full if self._route and self._route.by == "escalation" else current.name
        if name == current.name and (isinstance(current.agent, Agent) or current.agent.can_resume):
            return await self._say(current, feedback)
        return await self._begin(
            name, prompts.NEW_CONVERSATION.format(instruction=self.task.instruction, feedback=feedback)
        )

    async def close(self) -> None:
        for conversation in self._conversations:
            if isinstance(conversation.agent, Agent):
                await conversation.agent.close()

    async def _escalate(self, route: Route) -> EndReason:
        reason = await self._begin(route.fast, self.task.instruction, max_faults=route.max_faults)
        if self.trajectory.looks_done(reason):  # rightly or not: only the user's review can tell
            return reason
        return await self._begin(
            route.full, prompts.HANDOVER.format(instruction=self.task.instruction, reason=reason.value)
        )

    async def _begin(
        self, name: str, message: str, *, max_faults: int | None = None, helper: str | None = None
    ) -> EndReason:
        self._current = self._open(name, max_faults, helper, self.config.run.max_episode_seconds)
        return await self._say(self._current, message)

    async def _say(self, conversation: _Conversation, message: str) -> EndReason:
        if self.trajectory.turns:
            conversation.inherited = await asyncio.to_thread(self._changes)
        self.last_endpoint = self.endpoints[conversation.name]
        return await conversation.agent.work(message)

    def _open(self, name: str, max_faults: int | None, helper: str | None, seconds: float) -> _Conversation:
        conversation, endpoint, trajectory = _Conversation(name), self.endpoints[name], self.trajectory
        limits = self.config.run.model_copy(update={"max_episode_seconds": seconds})
        headers, permit = self.headers.get(name, {}), partial(self.permit, name)

        def on_request(request: Request) -> None:
            request.by = name if trajectory.is_routed else None
            self.on_request(request)

        def has_changed_files() -> bool:
            return self._changes() != conversation.inherited

        if endpoint.config.has_outside_agent:
            where = endpoint, self.installations[name], headers, self.sandbox, self.workspace
            agent = OutsideAgent(*where, limits, trajectory, permit, on_request, has_changed_files, max_faults)
            conversation.agent = agent
            return conversation

        more = ["delegate"] if helper else []
        tools, session = tools_of(endpoint.config, *more), open_session(endpoint, headers, *more)
        session.on_request, session.before_request = on_request, permit
        number, system = trajectory.new_conversation(), endpoint.config.system_prompt or prompts.SYSTEM
        trajectory.messages.append(Message(role="system", text=system, conversation=number))
        trajectory.add_tools(map(asdict, tools.values()))
        toolbox = Toolbox(tools, self.workspace, self.sandbox, limits, endpoint.config.strict_tools)
        delegate = partial(self._delegate, helper or "")
        conversation.agent = Agent(
            session, toolbox, limits, trajectory, max_faults, delegate, has_changed_files, number
        )
        self._conversations.append(conversation)
        return conversation

    async def _delegate(self, helper: str, request: str, seconds_left: float) -> str:
        conversation = self._open(helper, None, None, seconds_left)
        reason = await self._say(conversation, request)
        assert isinstance(conversation.agent, Agent)
        await conversation.agent.close()
        self.last_endpoint, self.trajectory.left_no_work = self.endpoints[self._current.name], False
        report = prompts.HELPER_REPORT.format(reason=reason.value, words=conversation.agent.last_words)
        return clip(report, self.config.run.max_tool_output_chars)

    def _changes(self) -> Changes | None:
        try:
            return changes(self.task, changed_files(self.task, self.workspace))
        except PermissionError:  # a model has locked a file, which is itself a change
            return None
