"""The contents of summary.json. Rates run from 0 to 1, and None is unknown."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from harness.config import User
from harness.records import FORMAT

Verdict = Literal["better", "worse", "equivalent", "unclear"]


class Minutes(BaseModel):
    """Where a task's minutes go. The parts add up to user_minutes."""

    prompting: float
    waiting: float
    reviewing: float
    fixing: float


class ConfigSummary(BaseModel):
    name: str
    simulated: bool = False
    rank: int | None = None
    user_minutes: float | None = None
    low: float | None = None
    high: float | None = None
    ranked_minutes: float | None = None
    """user_minutes, plus the cost as minutes where hourly_rate_usd is set."""
    minutes: Minutes | None = None
    wait_minutes: float | None = None
    retry_minutes: float | None = None
    solved_rate: float | None = None
    silent_rate: float | None = None
    admitted_rate: float | None = None
    calls: int = 0
    valid_call_rate: float | None = None
    faults: dict[str, int] = {}
    flags: dict[str, int] = {}
    ttft_seconds: float | None = None
    """The median."""
    tokens_per_second: float | None = None
    rated_turn_share: float | None = None
    """The share of turns that have a tokens_per_second."""
    effective_tokens_per_second: float | None = None
    availability: float | None = None
    """The share of requests that gave a turn."""
    served_tiers: dict[str, int] = {}
    served_models: dict[str, int] = {}
    deviations: dict[str, int] = {}
    cost_usd: float | None = None
    cost_per_solved_usd: float | None = None
    spent_usd: float | None = None
    """Every known cost, of errors and replaced episodes too."""
    episodes: int = 0
    errors: int = 0
    not_run: int = 0
    last_error: str | None = None

    @property
    def label(self) -> str:
        return f"{self.name} (simulated)" if self.simulated else self.name


class Interval(BaseModel):
    value: float
    low: float | None
    high: float | None


class Comparison(BaseModel):
    """`config` minus `against`, so that a negative difference favours `config`."""

    config: str
    against: str
    delta_minutes: float
    low: float | None
    high: float | None
    verdict: Verdict
    waiting: Interval
    mistakes: Interval
    break_even_minutes: float | None
    pooled: bool = False
    """The verdict holds if quality is equal, as same_model_as declares."""
    unpooled: Interval | None = None
    more_tasks: int | None = None
    """About how many more would settle an unclear verdict, if the difference is what it seems."""


class Summary(BaseModel):
    format: int = FORMAT
    verdict: str
    winner: str | None
    leaders: list[str]
    simulated: bool
    complete: bool
    measured_at: datetime | None
    baseline: str
    tasks: int
    """The tasks that every ranked configuration has a result for."""
    by_hand_minutes: float
    user: User
    warnings: list[str]
    configs: list[ConfigSummary]
    comparisons: list[Comparison]

    def config(self, name: str) -> ConfigSummary:
        return next(config for config in self.configs if config.name == name)
