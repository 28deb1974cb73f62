"""What comes of a call."""

from dataclasses import dataclass, field

from harness.records import EndReason, Fault


@dataclass
class Result:
    text: str
    """Sent back to the model word for word."""
    fault: Fault | None = None
    flags: list[str] = field(default_factory=list)
    seconds: float | None = None
    contention_seconds: float | None = 0
    """Measured only for commands."""
    ends: EndReason | None = None
    words: str = ""
    """For the agent loop: the summary given to finish, or the task given to delegate."""


class Mistake(Exception):
    """Leaves a tool early. The toolbox turns it into a Result."""

    def __init__(self, fault: Fault | None, text: str) -> None:
        self.result = Result(f"Error: {text}", fault)
