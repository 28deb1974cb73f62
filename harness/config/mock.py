"""The numbers behind a simulated endpoint."""

from typing import Any, Literal

from pydantic import Field, model_validator

from harness.config.parsing import Settings, Share
from harness.errors import suggest
from harness.records import Fault

# Each profile is the defaults below, with these changes.
PROFILES: dict[str, dict[str, float]] = {
    "standard": {},
    "fast": {"tokens_per_second": 170, "input_price": 24, "output_price": 120},
    "distilled": {
        "tokens_per_second": 1000,
        "ttft_seconds": 0.3,
        "solve_rate_routine": 0.88,
        "solve_rate_hard": 0.56,
        "recovery_rate": 0.3,
        "fault_rate": 0.1,
    },
}


class MockProfile(Settings):
    profile: Literal["standard", "fast", "distilled"] = "standard"
    tokens_per_second: float = Field(65, gt=0)
    ttft_seconds: float = Field(0.8, ge=0)
    handshake_seconds: float = Field(0, ge=0)
    """Paid on every HTTP request, but only once on a WebSocket."""
    prefill_tokens_per_second: float | None = Field(None, gt=0)
    """With this, a longer prompt adds to ttft_seconds."""
    max_batch: int | None = Field(None, ge=1)
    """Requests beyond it queue."""
    batch_slowdown: float = Field(0, ge=0)
    """What each further request in the batch adds to a step's time, as a share of a lone request's."""
    solve_rate_routine: Share = 0.95
    solve_rate_hard: Share = 0.75
    recovery_rate: Share = 0.6
    """The share of follow-ups that it solves, when it is told a symptom."""
    nudge_recovery_rate: Share = 0.15
    give_up_share: Share = 0.3
    """Of the tasks that it fails. On the rest it makes a wrong fix and says that it is done."""
    fault_rate: float = Field(0.01, ge=0, le=0.9)
    """The share of calls that are faulty, over as many routine tasks as hard ones."""
    hard_fault_factor: float = Field(1.5, gt=0)
    faults: list[Fault] = Field(list(Fault), min_length=1)
    input_price: float = Field(4, ge=0)
    """US dollars a million tokens."""
    output_price: float = Field(20, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if value.strip().lower() not in PROFILES:
            raise ValueError(f"there is no profile `{value}`. {suggest(value, PROFILES)}")
        return {"profile": value}

    def model_post_init(self, context: Any) -> None:
        self.take_defaults({key: float(value) for key, value in PROFILES[self.profile].items()})
