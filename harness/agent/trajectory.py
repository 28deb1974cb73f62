"""What has happened in an episode so far, whichever agent works on it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from harness.endpoints import Stop
from harness.records import EndReason, FailedAttempt, Message, Turn

MAX_KEPT_CHARS = 500_000  # of a turn that ran away
FINAL_STOPS = {
    Stop.REFUSAL: EndReason.REFUSED,
    Stop.CONTEXT: EndReason.CONTEXT_LIMIT,
    Stop.RUNAWAY: EndReason.OUTPUT_LIMIT,
    Stop.DEADLINE: EndReason.TIME_LIMIT,
}


@dataclass
class Trajectory:
    """It outlives an error in the agent."""

    messages: list[Message] = field(default_factory=list)
    tools: list[dict[str, Any]] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    side_calls: list[Turn] = field(default_factory=list)
    failed_attempts: list[FailedAttempt] = field(default_factory=list)
    model_seconds: float = 0
    tool_seconds: float = 0
    contention_seconds: float | None = 0
    simulated: bool = False
    is_routed: bool = False
    agent: str | None = None
    agent_version: str | None = None
    agent_output: str = ""
    conversations: int = 0
    left_no_work: bool = False
    """It ended with no claim of success in words that we can read, and had changed no file."""

    def looks_done(self, reason: EndReason) -> bool:
        return reason.looks_done and not self.left_no_work

    def add_contention(self, seconds: float | None) -> None:
        known = self.contention_seconds is not None and seconds is not None
        self.contention_seconds = (self.contention_seconds or 0) + (seconds or 0) if known else None

    def new_conversation(self) -> int:
        self.conversations += 1
        return self.conversations - 1

    def add_tools(self, tools: Iterable[dict[str, Any]]) -> None:
        self.tools += [tool for tool in tools if tool not in self.tools]
