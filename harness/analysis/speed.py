"""From the turns of a load test to the contents of speed.json."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from pydantic import BaseModel

from harness.analysis.ranking.warnings import about_tiers, simulated_warning
from harness.analysis.statistics import percentiles
from harness.analysis.summary import Percentiles
from harness.analysis.timing_error import MIN_STREAM_SECONDS, Lag, lag_warning
from harness.config import Config
from harness.formatting import count, labelled
from harness.records import FORMAT, LoadLevel


class Level(BaseModel):
    config: str
    simulated: bool
    prompt_tokens: int
    """As asked for; input_tokens is the server's count."""
    concurrency: int
    requests: int
    errors: int
    seconds: float
    input_tokens: float | None
    output_tokens: float | None
    ttft_seconds: Percentiles | None
    tokens_per_second: Percentiles | None
    """For one user, while streaming."""
    total_tokens_per_second: float | None
    """For all users together, waiting included."""
    cost_usd: float | None
    client_bound: bool

    @property
    def label(self) -> str:
        return labelled(self.config, self.simulated)


class SpeedSummary(BaseModel):
    format: int = FORMAT
    measured_at: datetime
    complete: bool
    warnings: list[str]
    levels: list[Level]


def summarise_speed(loads: Sequence[LoadLevel], config: Config, planned: int, measured_at: datetime) -> SpeedSummary:
    levels = [_level(load) for load in loads]
    simulated = list(dict.fromkeys(load.config for load in loads if load.simulated))
    warnings = [simulated_warning(simulated)] if simulated else []
    for load in loads:
        name = f"{load.config} with {count(load.concurrency, 'user')} and a {load.prompt_tokens:,}-token prompt"
        if load.errors:
            warnings.append(f"{name}: {count(len(load.errors), 'request')} failed. The last: {load.errors[-1]}")
        if bursts := sum(turn.burst for turn in load.turns):
            warnings.append(
                f"{name}: {count(bursts, 'answer')} came in one burst, with no rate. Raise --output-tokens."
            )
        elif any(turn.tokens_per_second for turn in load.turns) and not _rates(load):
            warnings.append(f"{name}: too little was streamed to give a rate. Raise --output-tokens or --requests.")
        warnings += filter(None, [lag_warning(name, Lag.of(load.turns), len(load.turns), load.concurrency)])
    for name, endpoint in config.configs.items():
        tiers = Counter(turn.served_tier or "unknown" for load in loads if load.config == name for turn in load.turns)
        warnings += about_tiers(name, endpoint.tier, tiers)
    if len(loads) < planned:
        warnings.append(f"Partial: {planned - len(loads)} of {count(planned, 'level')} were not measured.")
    complete = len(loads) == planned and all(load.turns for load in loads)
    return SpeedSummary(measured_at=measured_at, complete=complete, warnings=warnings, levels=levels)


def _level(load: LoadLevel) -> Level:
    turns = load.turns
    outputs, costs = _sum([turn.output_tokens for turn in turns]), _sum([turn.cost_usd for turn in turns])
    inputs = _sum([turn.input_tokens for turn in turns])
    return Level(
        **load.model_dump(include={"config", "simulated", "prompt_tokens", "concurrency", "seconds"}),
        requests=len(turns) + len(load.errors),
        errors=len(load.errors),
        input_tokens=inputs and inputs / len(turns),
        output_tokens=outputs and outputs / len(turns),
        ttft_seconds=percentiles([turn.ttft_seconds for turn in turns if turn.ttft_seconds is not None]),
        tokens_per_second=percentiles(_rates(load)),
        total_tokens_per_second=outputs and outputs / load.seconds,
        cost_usd=costs,
        client_bound=Lag.of(turns).excess > 1,
    )


def _rates(load: LoadLevel) -> list[float]:
    if sum(turn.stream_seconds or 0 for turn in load.turns) < MIN_STREAM_SECONDS:
        return []
    return [turn.tokens_per_second for turn in load.turns if turn.tokens_per_second]


def _sum(values: Sequence[float | None]) -> float | None:
    return sum(filter(None, values)) if values and None not in values else None
