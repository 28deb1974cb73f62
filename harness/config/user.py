"""[user]: assumptions about the person whose time is counted."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field

from harness.config.parsing import NonNegative, Positive, Settings, Share, validate

# Both set the same keys, so that either replaces the other whole.
PRESETS: dict[str, dict[str, Any]] = {
    "watching": {"attention": 1, "count_retries": True, "bad_call_seconds": 5, "prompt_minutes": 1},
    "background": {"attention": 0.1, "count_retries": False, "bad_call_seconds": 0, "prompt_minutes": 2},
}


class User(Settings):
    preset: Literal["watching", "background"] | None = None
    hand_minutes: Positive = 30
    hand_scale: Positive = 1
    wait_scale: Positive = 1
    cost_scale: Positive | None = None
    prompt_minutes: NonNegative = 1
    attention: Share = 1
    review_share: NonNegative = 0.25
    triage_share: NonNegative = 0.1
    rereview_share: NonNegative = 0.1
    follow_up_minutes: NonNegative = 2
    max_follow_ups: int | None = Field(None, ge=0)
    """Judges a run as if the user had taken over after this many."""
    fix_share: NonNegative = 1
    escape_minutes: NonNegative = 0
    bad_call_seconds: NonNegative = 0
    count_retries: bool = False
    margin_minutes: Positive | None = None
    hourly_rate_usd: Positive | None = None
    tasks_per_month: Positive | None = None

    def model_post_init(self, context: Any) -> None:
        self.take_defaults(PRESETS.get(self.preset or "", {}))

    @property
    def cost_factor(self) -> float:
        """Longer waits come from more tokens, so costs grow with them unless cost_scale says otherwise."""
        return self.wait_scale if self.cost_scale is None else self.cost_scale

    def with_values(self, values: Mapping[str, Any], source: str) -> "User":
        """The word `none` unsets a key."""
        values = {key: None if str(value).lower() == "none" else value for key, value in values.items()}
        changes = validate(User, values, source).model_dump(exclude_unset=True)
        return User(**{**self.model_dump(), **PRESETS.get(changes.get("preset") or "", {}), **changes})
