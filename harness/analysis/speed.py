"""From the turns of a load test to the contents of speed.json."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from pydantic import BaseModel

from harness.analysis.knee import Curve, curves_of
from harness.analysis.ranking.warnings import about_tiers, simulated_warning
from harness.analysis.statistics import percentiles
from harness.analysis.summary import Percentiles
from harness.analysis.timing_error import MIN_STREAM_SECONDS, Lag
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
    curves: list[Curve]
    safe_concurrency: int | None
    """Where the harness lagged: the most users up to which it did not. None if it never did, or did at the fewest."""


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
    safe = _safe_concurrency(levels)
    if lagging := [load for load, level in zip(loads, levels, strict=True) if level.client_bound]:
        warnings.append(_lag_warning(lagging, len(loads), safe))
    for name, endpoint in config.configs.items():
        tiers = Counter(turn.served_tier or "unknown" for load in loads if load.config == name for turn in load.turns)
        warnings += about_tiers(name, endpoint.tier, tiers)
    if len(loads) < planned:
        warnings.append(f"Partial: {planned - len(loads)} of {count(planned, 'level')} were not measured.")
    complete = len(loads) == planned and all(load.turns for load in loads)
    return SpeedSummary(
        measured_at=measured_at,
        complete=complete,
        warnings=warnings,
        levels=levels,
        curves=curves_of(loads),
        safe_concurrency=safe,
    )


def _safe_concurrency(levels: Sequence[Level]) -> int | None:
    """The lag is this machine's, so there is one answer for all configurations and prompts."""
    fewest = min((level.concurrency for level in levels if level.client_bound), default=0)
    return max(
        (level.concurrency for level in levels if level.ttft_seconds and level.concurrency < fewest), default=None
    )


def _lag_warning(lagging: Sequence[LoadLevel], levels: int, safe: int | None) -> str:
    fewest = min(load.concurrency for load in lagging)
    seconds = max(Lag.of(load.turns).seconds / len(load.turns) for load in lagging)
    on_rate = max(Lag.of(load.turns).on_rate for load in lagging)
    if safe:
        advice = f"It kept up with {count(safe, 'user')}; for more, use a faster or less busy machine"
    else:
        advice = "Use a machine that is less busy" + (", or fewer users" if fewest > 1 else "")
    return (
        f"The harness itself lagged at {len(lagging)} of {count(levels, 'level')}, from {count(fewest, 'user')} up. "
        f"At worst, TTFT may be {1000 * seconds:.0f} ms too long"
        f"{f' and tokens/s off by {on_rate:.1%}' if on_rate else ''}. {advice}."
    )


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
