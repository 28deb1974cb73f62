"""[user]: assumptions about the person whose time is counted."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from harness.userfiles import Settings, validate

NonNegative = Annotated[float, Field(ge=0, le=1e9)]
Positive = Annotated[float, Field(gt=0, le=1e9)]


class User(Settings):
    hand_minutes: Positive = 30
    hand_scale: Positive = 1
    wait_scale: Positive = 1
    prompt_minutes: NonNegative = 1
    attention: float = Field(1, ge=0, le=1)
    review_share: NonNegative = 0.25
    triage_share: NonNegative = 0.1
    fix_share: NonNegative = 1
    escape_minutes: NonNegative = 0
    bad_call_seconds: NonNegative = 0
    count_retries: bool = False
    margin_minutes: Positive | None = None
    hourly_rate_usd: Positive | None = None
    tasks_per_month: Positive | None = None

    def with_values(self, values: Mapping[str, Any], source: str) -> "User":
        changes = validate(User, values, source).model_dump(exclude_unset=True)
        return User(**{**self.model_dump(), **changes})
