"""From a task and an endpoint to a finished, verified record."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from harness.agent.crew import Crew
from harness.agent.loop import Log
from harness.config import Config
from harness.endpoints import Endpoint, EndpointError
from harness.records import EndReason, Episode, Transcript
from harness.sandbox import Sandbox, Workspace
from harness.suite import Task
from harness.text import excerpt, well_formed
from harness.verify import Changes, TestRun, changes, new_workspace, run_hidden_tests


@dataclass(frozen=True)
class Job:
    config: str
    task: Task
    trial: int
    expected: frozenset[str]
    """The hidden tests that must pass."""
    headers: Mapping[str, Mapping[str, str]]
    """For each endpoint."""


@dataclass(frozen=True)
class Finished:
    episode: Episode
    transcript: Transcript
    is_hopeless: bool
    """It ended in an error that every later episode of its configuration would meet."""


async def run_episode(job: Job, config: Config, endpoints: Mapping[str, Endpoint], sandbox: Sandbox) -> Finished:
    """Whatever goes wrong, the result is a record; only cancelling raises."""
    crew, started_at = Crew(config, endpoints, job.headers, sandbox), datetime.now(UTC)
    workspace, verdict, error = None, None, None
    try:
        workspace = await asyncio.to_thread(new_workspace, job.task)
        reason = await crew.work(job.config, job.task, workspace)
        verdict = await asyncio.to_thread(_judge, job.task, workspace, sandbox)
    except Exception as failure:
        error = failure
        reason = EndReason.ENDPOINT_ERROR if isinstance(failure, EndpointError) else EndReason.HARNESS_ERROR
    finally:
        if workspace:
            await asyncio.to_thread(workspace.close)
    episode, transcript = _record(job, crew.log, reason, verdict)
    episode.started_at, episode.simulated = started_at, crew.log.simulated or config.is_simulated(job.config)
    if error:
        text = str(error) if isinstance(error, EndpointError) else f"{type(error).__name__}: {error}"
        for endpoint in endpoints.values():
            text = endpoint.hide_secrets(text)
        episode.error = excerpt(well_formed(text), 1000)
    hopeless = isinstance(error, EndpointError) and crew.last_endpoint and crew.last_endpoint.is_hopeless(error)
    return Finished(episode, transcript, bool(hopeless))


def _judge(task: Task, workspace: Workspace, sandbox: Sandbox) -> tuple[Changes, TestRun]:
    workspace.unlock()
    return changes(task, workspace.root), run_hidden_tests(task, workspace, sandbox)


def _record(
    job: Job, log: Log, reason: EndReason, verdict: tuple[Changes, TestRun] | None
) -> tuple[Episode, Transcript]:
    costs = [turn.cost_usd for turn in log.turns if turn.cost_usd is not None]
    wasted = sum(attempt.cost_usd or 0 for attempt in log.failed_attempts)
    episode = Episode(
        config=job.config,
        task=job.task.name,
        trial=job.trial,
        outcome=reason.outcome(passed=verdict is not None and job.expected <= verdict[1].passed),
        end_reason=reason,
        **job.task.settings.model_dump(include={"kind", "difficulty", "hand_minutes"}),
        wait_seconds=log.model_seconds + log.tool_seconds,
        model_seconds=log.model_seconds,
        tool_seconds=log.tool_seconds,
        retry_seconds=sum(attempt.seconds for attempt in log.failed_attempts),
        cost_usd=sum(costs) + wasted if costs and len(costs) == len(log.turns) else None,
        failed_attempts=log.failed_attempts,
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
