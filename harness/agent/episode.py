"""From a task and an endpoint to a finished, verified record."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from harness.agent import prompts
from harness.agent.loop import Agent, Log
from harness.config import EndpointConfig, RunSettings
from harness.endpoints import Endpoint, EndpointError, Session
from harness.records import EndReason, Episode, Message, Transcript
from harness.sandbox import Sandbox, Workspace
from harness.suite import Task
from harness.text import excerpt, well_formed
from harness.tools import Tool, Toolbox, load_tools
from harness.verify import Changes, TestRun, changes, new_workspace, run_hidden_tests


@dataclass(frozen=True)
class Job:
    config: str
    task: Task
    trial: int
    expected: frozenset[str]
    """The hidden tests that must pass."""
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Finished:
    episode: Episode
    transcript: Transcript
    error: Exception | None


async def run_episode(job: Job, endpoint: Endpoint, sandbox: Sandbox, limits: RunSettings) -> Finished:
    """Whatever goes wrong, the result is a record; only cancelling raises."""
    config, started_at = endpoint.config, datetime.now(UTC)
    session = open_session(endpoint, job.headers)
    log = Log([Message(role="system", text=config.system_prompt or prompts.SYSTEM)], simulated=config.mock is not None)
    workspace, verdict, error = None, None, None
    try:
        workspace = await asyncio.to_thread(new_workspace, job.task)
        toolbox = await asyncio.to_thread(Toolbox, tools_of(config), workspace, sandbox, limits, config.strict_tools)
        reason = await Agent(session, toolbox, limits, log).work(job.task.instruction)
        verdict = await asyncio.to_thread(_judge, job.task, workspace, sandbox)
    except Exception as failure:
        error = failure
        reason = EndReason.ENDPOINT_ERROR if isinstance(failure, EndpointError) else EndReason.HARNESS_ERROR
    finally:
        await session.close()
        if workspace:
            await asyncio.to_thread(workspace.close)
    episode, transcript = _record(job, session, log, reason, verdict)
    episode.started_at = started_at
    if error:
        text = str(error) if isinstance(error, EndpointError) else f"{type(error).__name__}: {error}"
        episode.error = excerpt(well_formed(endpoint.hide_secrets(text)), 1000)
    return Finished(episode, transcript, error)


def tools_of(config: EndpointConfig) -> dict[str, Tool]:
    return load_tools("apply_patch") if config.apply_patch else load_tools()


def open_session(endpoint: Endpoint, headers: Mapping[str, str] | None = None) -> Session:
    tools = [
        {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
        for tool in tools_of(endpoint.config).values()
    ]
    return endpoint.session(tools, endpoint.config.system_prompt or prompts.SYSTEM, headers)


def _judge(task: Task, workspace: Workspace, sandbox: Sandbox) -> tuple[Changes, TestRun]:
    workspace.unlock()
    return changes(task, workspace.root), run_hidden_tests(task, workspace, sandbox)


def _record(
    job: Job, session: Session, log: Log, reason: EndReason, verdict: tuple[Changes, TestRun] | None
) -> tuple[Episode, Transcript]:
    costs = [turn.cost_usd for turn in log.turns if turn.cost_usd is not None]
    wasted = sum(attempt.cost_usd or 0 for attempt in session.failed_attempts)
    episode = Episode(
        config=job.config,
        task=job.task.name,
        trial=job.trial,
        outcome=reason.outcome(passed=verdict is not None and job.expected <= verdict[1].passed),
        end_reason=reason,
        simulated=log.simulated,
        **job.task.settings.model_dump(include={"kind", "difficulty", "hand_minutes"}),
        wait_seconds=log.model_seconds + log.tool_seconds,
        model_seconds=log.model_seconds,
        tool_seconds=log.tool_seconds,
        retry_seconds=sum(attempt.seconds for attempt in session.failed_attempts),
        cost_usd=sum(costs) + wasted if costs and len(costs) == len(log.turns) else None,
        failed_attempts=session.failed_attempts,
        turns=log.turns,
    )
    transcript = Transcript(messages=log.messages)
    if verdict:
        changed, tests = verdict
        episode.files_changed = changed.files
        episode.tests_passed, episode.tests_expected = len(job.expected & tests.passed), len(job.expected)
        transcript.diff, transcript.failed_tests = changed.diff, sorted(job.expected - tests.passed)
        transcript.test_output = tests.output if transcript.failed_tests else ""
    return episode, transcript
