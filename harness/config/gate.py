"""[gate]: what a run must show to pass."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field, field_validator

from harness.config.parsing import Settings, Share, validate

Metric = Literal[
    "user_minutes",
    "solved_rate",
    "valid_call_rate",
    "tokens_per_second",
    "cost_usd",
    "tier_served",
    "wait_seconds",
    "availability",
]
BASELINE_METRICS: list[Metric] = ["user_minutes", "wait_seconds", "tokens_per_second", "tier_served", "availability"]


class Thresholds(Settings):
    max_user_minutes: float | None = Field(None, gt=0)
    min_solved_rate: Share | None = None
    min_valid_call_rate: Share | None = None
    min_tokens_per_second: float | None = Field(None, gt=0)
    max_cost_usd: float | None = Field(None, gt=0)
    min_tier_served: Share | None = None
    min_availability: Share | None = None


class Gate(Thresholds):
    only: list[str] = Field(default_factory=list)
    configs: dict[str, Thresholds] = Field(default_factory=dict)
    not_worse_than: dict[str, str] = Field(default_factory=dict)
    against_baseline: list[Metric] = Field(BASELINE_METRICS, min_length=1)
    speed_tolerance: float = Field(0.3, ge=0, lt=1)
    margin_minutes: float | None = Field(None, gt=0)
    max_age_hours: float | None = Field(None, gt=0)

    @field_validator("not_worse_than")
    @classmethod
    def _check_pairs(cls, pairs: dict[str, str]) -> dict[str, str]:
        if same := [name for name, other in pairs.items() if name == other]:
            raise ValueError(f"`{same[0]}` is compared with itself. Name another configuration.")
        return pairs

    @property
    def names(self) -> list[str]:
        """The configurations that it mentions."""
        return [*self.only, *self.configs, *self.not_worse_than, *self.not_worse_than.values()]

    def with_values(self, values: Mapping[str, Any], source: str) -> "Gate":
        """Each value replaces its key, for every configuration. `source` names them in an error."""
        configs = {name: table.model_dump(exclude=set(values)) for name, table in self.configs.items()}
        return validate(Gate, {**self.model_dump(), "configs": configs, **values}, source)

    def thresholds_for(self, name: str) -> dict[str, float]:
        """By key. A configuration's own replace those for all."""
        tables = (self, self.configs.get(name, Thresholds()))
        dumps = [table.model_dump(include=set(Thresholds.model_fields), exclude_none=True) for table in tables]
        return dumps[0] | dumps[1]
