"""Numbers that stand in for a run."""

from typing import Self

from pydantic import Field, model_validator

from harness.config.parsing import NonNegative, Positive, Settings, Share
from harness.config.user import User


class AssumedConfig(Settings):
    """One configuration on a typical task."""

    tokens_per_second: Positive
    failure_rate: Share
    admitted_share: Share = 0
    """Of the failures; the rest are silent."""
    output_tokens: NonNegative = 10_000
    input_tokens: NonNegative = 0
    turns: Positive = 10
    ttft_seconds: NonNegative = 1
    tool_seconds: NonNegative = 0
    faulty_calls: NonNegative = 0
    input_price: NonNegative | None = None
    output_price: NonNegative | None = None
    cost_usd: NonNegative | None = None
    follow_ups: int = Field(0, ge=0, le=20)
    """The most that a task gets. With any, the numbers above are the first attempt's."""
    recovery_rate: Share | None = None
    """The share of follow-ups that solve the task."""
    follow_up_scale: NonNegative = 1
    """A follow-up's wait, faulty calls and cost, as a multiple of the first attempt's."""

    @model_validator(mode="after")
    def _follow_ups_have_a_rate(self) -> Self:
        if self.follow_ups and self.recovery_rate is None:
            raise ValueError("`follow_ups` needs `recovery_rate`, the share of follow-ups that solve the task")
        return self

    @property
    def wait_seconds(self) -> float:
        return self.turns * self.ttft_seconds + self.output_tokens / self.tokens_per_second + self.tool_seconds

    @property
    def dollars(self) -> float | None:
        if self.cost_usd is not None or self.output_price is None or (self.input_tokens and self.input_price is None):
            return self.cost_usd
        return (self.input_tokens * (self.input_price or 0) + self.output_tokens * self.output_price) / 1e6


class Scenario(Settings):
    user: User = User()
    configs: dict[str, AssumedConfig] = Field(min_length=1)

    @property
    def most_follow_ups(self) -> int:
        most = max(config.follow_ups for config in self.configs.values())
        return most if self.user.max_follow_ups is None else min(most, self.user.max_follow_ups)


class Retiming(Settings):
    tokens_per_second: Positive | None = None
    ttft_seconds: NonNegative | None = None
