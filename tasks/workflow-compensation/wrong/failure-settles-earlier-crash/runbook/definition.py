from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Call:
    key: str  # for idempotency: the same on every attempt
    data: dict
    item: Any = None


@dataclass(frozen=True)
class Step:
    name: str
    action: Callable
    attempts: int = 1
    when: Callable | None = None  # given the data; the step is left out if this is false
    each: str | None = None  # names a list in the data; the action is called for every item
    approval: bool = False  # wait for Engine.approve before the step
    compensate: Callable | None = None  # given a Call and the action's result; undoes the action
    shares: Callable | None = None  # given the action's Call; names a thing that other runs may rely on too

    def __post_init__(self):
        if not self.name.isidentifier():
            raise ValueError(f"bad step name {self.name!r}")
        if self.attempts < 1:
            raise ValueError("attempts must be at least 1")


@dataclass(frozen=True)
class Workflow:
    name: str
    steps: list

    def __post_init__(self):
        names = [step.name for step in self.steps]
        if len(set(names)) != len(names):
            raise ValueError(f"{self.name} repeats a step name")
