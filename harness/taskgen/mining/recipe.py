"""A way to install a commit's dependencies and run its tests."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

JUNIT = ".breakeven-junit.xml"


@dataclass(frozen=True)
class Recipe:
    environment: dict[str, Any]
    """The task's [environment]. Without one, the tests run on programs that are already there."""
    verify: dict[str, Any]
    """Its [verify], for the whole suite."""
    touched: dict[str, Any] = field(default_factory=dict)
    """What changes in that to run only the test files that the commit touches. Empty if they cannot be run apart."""


def without_repeats(recipes: Sequence[Recipe]) -> list[Recipe]:
    return [recipe for index, recipe in enumerate(recipes) if recipe not in recipes[:index]]
