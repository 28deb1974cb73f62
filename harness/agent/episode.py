"""From a task and an endpoint to a finished, verified record."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from harness.agent.outside import Installation
from harness.agent.router import Router
from harness.agent.trajectory import Trajectory
from harness.config import Config
from harness.endpoints import Endpoint, EndpointError
from harness.errors import BudgetSpent, MachineError
from harness.records import Charge, EndReason, Episode, Outcome, Transcript
from harness.sandbox import Sandbox
from harness.suite import Task
from harness.text import excerpt, well_formed
from harness.verify import Expected, Verification, new_workspace, verify_work

MAX_STALL_SECONDS = 5
"""If the harness stood still for longer during a turn, that turn's time is not the model's."""


@dataclass(frozen=True)
class Job:
    config: str
    task: Task
    trial: int
    expected: Expected
    headers: Mapping[str, Mapping[str, str]]
    """For each endpoint."""
    installations: Mapping[str, Installation]
    """For each endpoint with an outside agent."""


@dataclass(frozen=True)
class Finished:
    episode: Episode
    transcript: Transcript
    is_permanent: bool
    """It ended in an error that every later episode of its configuration would meet."""


@dataclass(frozen=True)
class Meter:
    """How a run watches what an episode spends."""

    permit: Callable[[str], Awaitable[None]]
    """Awaited before each request, with the name of its endpoint. Raises BudgetSpent if it may not be sent."""
    charge: Callable[[Charge], None]
    """Called as each request ends."""


async def run_episode(
    job: Job, config: Config, endpoints: Mapping[str, Endpoint], sandbox: Sandbox, meter: Meter
) -> Finished:
    """Whatever goes wrong, the result is a record; only cancelling and the budget raise."""
    started_at = datetime.now(UTC)
    router = Router(
        config,
        endpoints,
        job.headers,
        job.installations,
        sandbox,
        lambda one: meter.charge(Charge.of(one, job.config, started_at)),
        meter.permit,
    )
    workspace, verification, error = None, None, None
    try:
        workspace = await asyncio.to_thread(new_workspace, job.task, sandbox)
        reason = await router.work(job.config, job.task, workspace)
        _check_timing(router.trajectory)
        verification = await asyncio.to_thread(verify_work, job.task, job.expected, workspace, sandbox)
    except BudgetSpent:
        raise
    except Exception as failure:
        error = failure
        reason = EndReason.ENDPOINT_ERROR if isinstance(failure, EndpointError) else EndReason.HARNESS_ERROR
    finally:
        if workspace:
            await asyncio.to_thread(workspace.close)
    episode, transcript = _record(job, router.trajectory, reason, verification)
    episode.started_at, episode.simulated = started_at, router.trajectory.simulated or config.is_simulated(job.config)
    if error:
        text = str(error) if isinstance(error, EndpointError | MachineError) else f"{type(error).__name__}: {error}"
        for endpoint in endpoints.values():
            text = endpoint.recorder.hide_secrets(text)
        episode.error = excerpt(well_formed(text), 1000)
    permanent = isinstance(error, EndpointError) and router.last_endpoint and router.last_endpoint.is_permanent(error)
    return Finished(episode, transcript, bool(permanent))


def _check_timing(trajectory: Trajectory) -> None:
    stall = max((turn.max_lag_seconds or 0 for turn in trajectory.turns), default=0)
    if stall > MAX_STALL_SECONDS:
        raise MachineError(f"the harness was suspended for {stall:.0f} seconds during a turn, which spoils its time")


def _record(
    job: Job, trajectory: Trajectory, reason: EndReason, verification: Verification | None
) -> tuple[Episode, Transcript]:
    outcome = reason.outcome(passed=verification is not None and job.expected.tests <= verification.tests.passed)
    if outcome is Outcome.SILENT and not trajectory.looks_done(reason):
        outcome = Outcome.ADMITTED
    episode = Episode(
        config=job.config,
        task=job.task.name,
        trial=job.trial,
        outcome=outcome,
        end_reason=reason,
        **job.task.settings.model_dump(include={"kind", "difficulty", "hand_minutes"}),
        wait_seconds=trajectory.model_seconds + trajectory.tool_seconds,
        model_seconds=trajectory.model_seconds,
        tool_seconds=trajectory.tool_seconds,
        contention_seconds=trajectory.contention_seconds,
        retry_seconds=sum(attempt.seconds for attempt in trajectory.failed_attempts),
        failed_attempts=trajectory.failed_attempts,
        turns=trajectory.turns,
        side_calls=trajectory.side_calls,
        agent=trajectory.agent,
        agent_version=trajectory.agent_version,
    )
    episode.add_up_cost()
    transcript = Transcript(messages=trajectory.messages, tools=trajectory.tools, agent_output=trajectory.agent_output)
    if verification:
        changed, tests = verification.changes, verification.tests
        episode.files_changed = len(changed.names)
        episode.tests_passed, episode.tests_expected = len(job.expected.tests & tests.passed), len(job.expected.tests)
        episode.suspicions = list(verification.suspicions)
        transcript.diff, transcript.failed_tests = changed.diff, sorted(job.expected.tests - tests.passed)
        transcript.test_output = tests.output if transcript.failed_tests else ""
    return episode, transcript
