"""A model's turn, the same on every API."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from harness.records import Turn

Json = dict[str, Any]


class Stop(Enum):
    END = auto()
    LENGTH = auto()
    """The output limit."""
    PAUSED = auto()
    """The server wants the history sent again as it is, so that the turn can go on."""
    REFUSAL = auto()
    REJECTED = auto()
    """The server would not pass on the model's call."""
    CONTEXT = auto()
    """The context window is full."""
    RUNAWAY = auto()
    """Still generating when the harness cut the stream."""
    DEADLINE = auto()
    """The episode's time ran out."""


@dataclass
class Call:
    id: str
    name: str
    arguments: str
    truncated: bool = False
    wire: Json = field(default_factory=dict)
    """What came with the call and must go back with it."""


@dataclass
class Reply:
    turn: Turn
    stop: Stop
    text: str = ""
    reasoning: str = ""
    calls: list[Call] = field(default_factory=list)
    rejection: str = ""
    """The server's reason, where stop is REJECTED, REFUSAL or CONTEXT."""
    id: str | None = None
    simulated: bool = False
    parts: list[Json | Call] = field(default_factory=list)
    """What to replay, in the API's own form and order."""
