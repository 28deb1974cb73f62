"""Dividing a trajectory into attempts, and what the user says between them."""

from harness.agent import prompts
from harness.agent.trajectory import Trajectory
from harness.records import Attempt, AttemptText, EndReason, Outcome
from harness.verify import Symptom, Verification

TALK_CANNOT_HELP = (EndReason.CONTEXT_LIMIT, EndReason.REFUSED)
"""The next request would hold all that filled the context, or all that was refused."""


def feedback(symptom: Symptom | None) -> str:
    if symptom is None:
        return prompts.FOLLOW_UP
    message = symptom.message or "(It gives no message.)"
    return prompts.SYMPTOM.format(follow_up=prompts.FOLLOW_UP, test=symptom.test, message=message)


class Attempts:
    def __init__(self, trajectory: Trajectory, expected: frozenset[str]) -> None:
        self.records: list[Attempt] = []
        self.texts: list[AttemptText] = []
        self._trajectory, self._expected = trajectory, expected

    @property
    def is_under_way(self) -> bool:
        return len(self.texts) > len(self.records)

    def begin(self, message: str) -> None:
        self.texts.append(AttemptText(message=message, first_message=len(self._trajectory.messages)))

    def end(self, reason: EndReason, verification: Verification | None) -> Attempt:
        """It gets whatever in the trajectory no earlier attempt has."""
        trajectory, earlier = self._trajectory, self.records
        outcome = reason.outcome(passed=verification is not None and self._expected <= verification.tests.passed)
        if outcome is Outcome.SILENT and not trajectory.looks_done(reason):
            outcome = Outcome.ADMITTED
        model = max(trajectory.model_seconds - sum(one.model_seconds or 0 for one in earlier), 0)
        tools = max(trajectory.tool_seconds - sum(one.tool_seconds or 0 for one in earlier), 0)
        failed = trajectory.failed_attempts[sum(one.failed_attempts for one in earlier) :]
        attempt = Attempt(
            outcome=outcome,
            end_reason=reason,
            wait_seconds=model + tools,
            model_seconds=model,
            tool_seconds=tools,
            retry_seconds=sum(one.seconds for one in failed),
            turns=len(trajectory.turns) - sum(one.turns for one in earlier),
            side_calls=len(trajectory.side_calls) - sum(one.side_calls for one in earlier),
            failed_attempts=len(failed),
        )
        if verification:
            changed, tests, text = verification.changes, verification.tests, self.texts[-1]
            attempt.files_changed, attempt.tests_passed = len(changed.names), len(self._expected & tests.passed)
            text.diff, text.failed_tests = changed.diff, sorted(self._expected - tests.passed)
            text.test_output = tests.output if text.failed_tests else ""
        self.records.append(attempt)
        return attempt
