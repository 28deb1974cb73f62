"""From a task and an endpoint to a finished, verified record."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack
from dataclasses import dataclass
from datetime import UTC, datetime

from harness.agent.attempts import TALK_CANNOT_HELP, Attempts, feedback
from harness.agent.outside import Installation
from harness.agent.router import Router
from harness.agent.trajectory import Trajectory
from harness.config import Config
from harness.endpoints import Endpoint, EndpointError
from harness.errors import BudgetSpent, MachineError
from harness.records import Charge, EndReason, Episode, Outcome, Request, Transcript
from harness.sandbox import Sandbox
from harness.suite import Task
from harness.text import excerpt, well_formed
from harness.verify import Expected, Verification, find_symptom, new_workspace, verify_copy, verify_work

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
    started_at, trajectory = datetime.now(UTC), Trajectory()
    attempts = Attempts(trajectory, job.expected.tests)
    attempts.begin(job.task.instruction)

    def charge(request: Request) -> None:
        meter.charge(Charge.of(request, job.config, started_at))

    router, verification, error = None, None, None
    try:
        async with AsyncExitStack() as stack:
            workspace = await asyncio.to_thread(new_workspace, job.task, sandbox)
            stack.push_async_callback(asyncio.to_thread, workspace.close)
            reach = endpoints, job.headers, job.installations, sandbox
            router = Router(job.config, job.task, workspace, config, *reach, charge, meter.permit, trajectory)
            stack.push_async_callback(router.close)
            verification = await _attempt_until_solved(job, router, attempts)
    except BudgetSpent:
        raise
    except Exception as failure:
        error = failure
        if not attempts.is_under_way:
            attempts.records.pop()
        attempts.end(EndReason.ENDPOINT_ERROR if isinstance(failure, EndpointError) else EndReason.HARNESS_ERROR, None)
    episode, transcript = _record(job, trajectory, attempts, verification)
    episode.started_at, episode.simulated = started_at, trajectory.simulated or config.is_simulated(job.config)
    if error:
        text = str(error) if isinstance(error, EndpointError | MachineError) else f"{type(error).__name__}: {error}"
        for endpoint in endpoints.values():
            text = endpoint.recorder.hide_secrets(text)
        episode.error = excerpt(well_formed(text), 1000)
    endpoint_used = router.last_endpoint if router else None
    permanent = isinstance(error, EndpointError) and endpoint_used and endpoint_used.is_permanent(error)
    return Finished(episode, transcript, bool(permanent))


async def _attempt_until_solved(job: Job, router: Router, attempts: Attempts) -> Verification:
    """Returns the last attempt's verification."""
    settings, reason = router.config.run, await router.work()
    while True:
        _check_timing(router.trajectory)
        may_follow_up = len(attempts.records) < settings.follow_ups and reason not in TALK_CANNOT_HELP
        verify = verify_copy if may_follow_up else verify_work
        verification = await asyncio.to_thread(verify, job.task, job.expected, router.workspace, router.sandbox)
        if attempts.end(reason, verification).outcome is Outcome.SOLVED or not may_follow_up:
            return verification
        symptom = None
        if settings.feedback == "symptom":
            symptom = await asyncio.to_thread(find_symptom, job.task, job.expected.tests, verification.tests)
        attempts.begin(message := feedback(symptom))
        reason = await router.follow_up(message)


def _check_timing(trajectory: Trajectory) -> None:
    stall = max((turn.max_lag_seconds or 0 for turn in trajectory.turns), default=0)
    if stall > MAX_STALL_SECONDS:
        raise MachineError(f"the harness was suspended for {stall:.0f} seconds during a turn, which spoils its time")


def _record(
    job: Job, trajectory: Trajectory, attempts: Attempts, verification: Verification | None
) -> tuple[Episode, Transcript]:
    last = attempts.records[-1]
    episode = Episode(
        config=job.config,
        task=job.task.name,
        trial=job.trial,
        **last.model_dump(include={"outcome", "end_reason", "files_changed", "tests_passed"}),
        attempts=attempts.records,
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
    if verification:
        episode.tests_expected, episode.suspicions = len(job.expected.tests), list(verification.suspicions)
    transcript = Transcript(
        messages=trajectory.messages,
        tools=trajectory.tools,
        agent_output=trajectory.agent_output,
        attempts=attempts.texts if len(attempts.texts) > 1 else [],
        **attempts.texts[-1].model_dump(include={"diff", "failed_tests", "test_output"}),
    )
    return episode, transcript
