"""The contents of summary.json. Rates run from 0 to 1, and None is unknown."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from harness.config import User
from harness.formatting import labelled
from harness.records import FORMAT

Verdict = Literal["better", "worse", "equivalent", "unclear"]
Basis = Literal["measured", "imported", "projection", "whatif"]


class Minutes(BaseModel):
    """Where a task's minutes go. The parts add up to user_minutes."""

    prompting: float
    waiting: float
    reviewing: float
    fixing: float


class Percentiles(BaseModel):
    """Over turns."""

    p1: float
    p10: float
    p25: float
    p50: float
    p75: float
    p90: float
    p99: float


class Interval(BaseModel):
    value: float
    low: float | None
    high: float | None

    def times(self, factor: float) -> "Interval":
        low, high = (None if end is None else end * factor for end in (self.low, self.high))
        return Interval(value=self.value * factor, low=low, high=high)


class AfterAttempt(BaseModel):
    """Means over all tasks, those that were solved sooner included."""

    solved_rate: float
    minutes_so_far: float
    user_minutes: float
    """If the user then takes over what is left."""


class TakeOver(BaseModel):
    after: int | None
    """After this many follow-ups it is quicker to take over. None if the run does not show that it ever is."""
    saving_minutes: Interval
    """Of choosing that limit, over giving every follow-up. Cross-validated, so it can be below zero."""


class ConfigSummary(BaseModel):
    name: str
    simulated: bool = False
    rank: int | None = None
    tasks: int | None = None
    """How many it has a result for. With no rank, its figures are on those, and not comparable with the others'."""
    incomplete: bool = False
    """It has errors or episodes that were not run, or lacks tasks that the others have."""
    dropped_after: int | None = None
    """A run that stops early went on without it after this many tasks. It has no rank, but the regret covers it."""
    user_minutes: float | None = None
    low: float | None = None
    high: float | None = None
    ranked_minutes: float | None = None
    """user_minutes, plus the cost as minutes where hourly_rate_usd is set."""
    minutes: Minutes | None = None
    wait_minutes: float | None = None
    wait_share_of_hand: float | None = None
    retry_minutes: float | None = None
    model_seconds: float | None = None
    """For one task, as measured: wait_scale does not apply to this or the next two."""
    tool_seconds: float | None = None
    contention_seconds: float | None = None
    """The part of tool_seconds in which commands waited for a core that other work was using."""
    solved_rate: float | None = None
    silent_rate: float | None = None
    admitted_rate: float | None = None
    assumed_silent: int = 0
    """Episodes with a failure of unknown kind. It counts as silent, so the two rates above are then assumptions."""
    first_try_rate: float | None = None
    follow_ups: float | None = None
    """The mean for a task."""
    mistake_minutes: float | None = None
    """What a task costs beyond a first-try success, when its first attempt fails."""
    attempts: list[AfterAttempt] = []
    """Empty where no ranked episode had a follow-up."""
    take_over: TakeOver | None = None
    pass_hat_k: dict[int, float] = {}
    """The chance that k trials of a task all pass."""
    recovery_rate: float | None = None
    """Of the turns with a faulty call, the share whose next turn had none."""
    solved_after_fault_rate: float | None = None
    """Of the episodes with a faulty call."""
    turns_by: dict[str, int] = {}
    """For a route, how many turns each part took."""
    hours_per_month: float | None = None
    hours_per_month_interval: Interval | None = None
    usd_per_month: float | None = None
    usd_per_month_interval: Interval | None = None
    agents: dict[str, int] = {}
    """Each outside agent with its version, and how many turns it took."""
    side_calls: int = 0
    calls: int = 0
    """Those that could be judged. With the builtin agent, that is all of them."""
    judged_call_share: float | None = None
    valid_call_rate: float | None = None
    """Against this agent's own tools, and so not comparable with another agent's."""
    faults: dict[str, int] = {}
    faults_by_tool: dict[str, dict[str, int]] = {}
    """For each kind of fault, its count on each tool. Names that are no tool's count as `other`."""
    flags: dict[str, int] = {}
    ttft_seconds: float | None = None
    """The median."""
    ttft_percentiles: Percentiles | None = None
    tokens_per_second: float | None = None
    tokens_per_second_percentiles: Percentiles | None = None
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
    """Every known cost, of errors and of replaced or cut episodes too."""
    episodes: int = 0
    errors: int = 0
    not_run: int = 0
    suspect_passes: int = 0
    """Solved episodes whose diff shows a sign of cheating."""
    last_error: str | None = None

    @property
    def agent_label(self) -> str:
        return ", ".join(sorted(self.agents)) or "builtin"

    @property
    def label(self) -> str:
        return labelled(self.name, self.simulated)


class FiellerSet(BaseModel):
    """The values between low and high, those outside them, or any."""

    shape: Literal["between", "outside", "anything"]
    low: float | None
    high: float | None


class Comparison(BaseModel):
    """`config` minus `against`, so that a negative difference favours `config`."""

    config: str
    against: str
    tasks: int | None = None
    """How many both have a result for. Every figure here is on those."""
    delta_minutes: float
    low: float | None
    high: float | None
    verdict: Verdict
    waiting: Interval
    mistakes: Interval
    money_minutes: float = 0
    """The part of delta_minutes that is money: 0 without hourly_rate_usd and both costs."""
    break_even_minutes: float | None = None
    break_even_interval: FiellerSet | None = None
    break_even_fix_share: float | None = None
    faster: str | None = None
    affordable_failures: float | None = None
    """How many more silent failures in 100 the faster one's shorter wait pays for, with money if that counts."""
    affordable_failures_capped: bool = False
    """It would pay for more than are possible, which is one for each task that the other solves."""
    delta_cost_usd: float | None = None
    dearer: str | None = None
    """The one that saves time and costs more, if either does."""
    worth_it_above_usd_per_hour: float | None = None
    worth_it_interval: FiellerSet | None = None
    delta_hours_per_month: float | None = None
    delta_hours_per_month_interval: Interval | None = None
    delta_usd_per_month: float | None = None
    delta_usd_per_month_interval: Interval | None = None
    pooled: bool = False
    """The verdict holds if quality is equal, as same_model_as declares."""
    unpooled: Interval | None = None
    more_tasks: int | None = None
    """About how many more would settle an unclear verdict, if the difference is what it seems."""


class Sensitivity(BaseModel):
    """The first in rank stays so while one assumption is between low and high. None is no bound."""

    key: str
    value: float | None
    low: float | None
    high: float | None
    below: str | None
    """Which is first beyond low."""
    above: str | None


class LabelAdvice(BaseModel):
    label: str
    tasks: int
    fast_solved_rate: float
    full_solved_rate: float
    extra_minutes: Interval
    safe: Literal["yes", "no", "unclear"]


class Routing(BaseModel):
    by: str
    against: str
    saving_minutes: Interval
    """Cross-validated, over using `against` for everything."""
    labels: list[LabelAdvice]


class RoutingAdvice(BaseModel):
    fast: str
    full: str
    ways: list[Routing]


class Part(BaseModel):
    topic: Literal["choice", "risk", "gaps", "alternative", "assumption", "surer"]
    text: str


class Recommendation(BaseModel):
    config: str
    regret_minutes: float | None
    """A one-sided 95% bound on how much worse a task it could be than the truly best. None with a single task."""
    settled: bool
    """The regret is within the margin, on enough tasks for a verdict."""
    margin_minutes: float
    by_hand_is_quicker: bool
    more_episodes: int | None = None
    """About how many would settle it, if the differences are what they seem."""
    more_usd: float | None = None
    text: str = ""
    parts: list[Part] = []
    """The same text, by topic."""


class Summary(BaseModel):
    recommendation: Recommendation | None = None
    """None where nothing can be ranked."""
    format: int = FORMAT
    basis: Basis
    verdict: str = ""
    winner: str | None
    leaders: list[str]
    simulated: bool = False
    complete: bool = True
    stopped: Literal["settled"] | None = None
    without: list[str] = []
    """The configurations that `report --without` left out."""
    measured_at: datetime | None = None
    credit: str | None = None
    """For results made elsewhere, whose they are."""
    baseline: str
    tasks: int
    """The tasks that every ranked configuration has a result for."""
    by_hand_minutes: float
    hand_minutes_vary: bool = False
    unsized_tasks: int = 0
    """How many of `tasks` have no estimate of their own, and so take the assumed `hand_minutes`."""
    user: User
    warnings: list[str] = []
    configs: list[ConfigSummary]
    comparisons: list[Comparison]
    sensitivity: list[Sensitivity]
    routing: RoutingAdvice | None = None

    @property
    def counts_money(self) -> bool:
        return any((config.ranked_minutes or 0) - (config.user_minutes or 0) > 1e-9 for config in self.configs)

    @property
    def has_follow_ups(self) -> bool:
        return any(config.attempts for config in self.configs)

    @property
    def agents_differ(self) -> bool:
        return len({config.agent_label for config in self.configs if config.availability}) > 1

    def comparison(self, one: str, other: str) -> Comparison | None:
        return next((pair for pair in self.comparisons if {pair.config, pair.against} == {one, other}), None)

    def config(self, name: str) -> ConfigSummary:
        return next(config for config in self.configs if config.name == name)
