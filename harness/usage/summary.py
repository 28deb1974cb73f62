"""The contents of usage.json. None is unknown."""

from datetime import datetime
from typing import Literal, NamedTuple

from pydantic import BaseModel

from harness.records import FORMAT


class Label(NamedTuple):
    agent: str
    model: str
    tier: str | None


class UsageTotals(BaseModel):
    prompts: int
    """From people. Like the next four, it leaves out headless sessions."""
    interruptions: int
    wait_seconds: float
    model_seconds: float
    """The part of the wait in which a model was generating, time to first token included."""
    idle_seconds: float
    """Long silences inside a turn, which are not in the wait."""
    headless_prompts: int
    headless_seconds: float
    input_tokens: int | None
    """Includes cache reads and writes. Tokens and cost include sub-agents and headless sessions."""
    cached_tokens: int | None
    output_tokens: int | None
    """Includes reasoning."""
    cost_usd: float | None
    interactive_cost_usd: float | None
    """Without headless sessions."""


class UsageRow(UsageTotals):
    agent: str
    model: str
    tier: str | None
    """`standard`, `fast` or another of the vendor's, and null where the log does not say."""

    @property
    def was_only_interrupted(self) -> bool:
        """No row's cost includes requests that were stopped before their count, so this one leaves no gap."""
        return self.output_tokens is None and 0 < self.prompts == self.interruptions


class Replies(BaseModel):
    """How soon the next prompt came, after one kind of wait."""

    after: str
    replies: int
    median_seconds: float | None
    within_a_minute: float | None
    over_half_an_hour: float | None


class Effect(BaseModel):
    """A faster tier against the standard one, on some of the work."""

    work: str
    hours_saved: float
    extra_usd: float | None
    break_even_hourly_rate_usd: float | None
    """The faster tier pays above this, if all of a wait is lost. Null if the cost is unknown or no time is saved."""


class Projection(BaseModel):
    basis: Literal["projection"] = "projection"
    speedup: float
    price_factor: float
    total: Effect | None
    """Null if people ran nothing on a standard tier."""
    priced: Effect | None
    """The rows whose cost is known, where only some are."""
    rows: list[Effect]
    already_fast: Effect | None
    """What the work on a fast tier has saved and cost, by the same two factors. It is not in `total`."""
    text: str


class Suggestion(BaseModel):
    """A value for `[user]`."""

    key: str
    value: float
    reason: str


class Skipped(BaseModel):
    files: int = 0
    """Not the log of a known agent."""
    damaged_files: int = 0
    """Could not be read to the end. What came before the damage counts."""
    torn_lines: int = 0
    unknown_rows: int = 0
    repeated_requests: int = 0
    """Copies in resumed, forked and sub-agent sessions."""
    untimed_requests: int = 0
    """Their tokens count, but their generation is not in `model_seconds`."""


class UsageSummary(BaseModel):
    format: int = FORMAT
    first_prompt_at: datetime | None
    last_prompt_at: datetime | None
    files: int
    sessions: int
    """Those with a prompt from a person."""
    total: UsageTotals
    overlap_seconds: float
    """How much less the wait is if waits at the same time count once."""
    rows: list[UsageRow]
    replies: list[Replies]
    projection: Projection | None
    suggestions: list[Suggestion]
    cannot_show: list[str]
    skipped: Skipped
    warnings: list[str]
