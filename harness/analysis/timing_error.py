"""Whether the harness's own lag could have moved a figure, and what concurrency would be safe."""

from collections.abc import Iterable
from typing import NamedTuple

from harness.records import Turn

# With less streaming than this in all, one pause of the server's or ours could double a rate, so none is given.
MIN_STREAM_SECONDS = 0.5
RATE_TOLERANCE = 0.02
TTFT_TOLERANCE = 0.02
TTFT_TOLERANCE_SECONDS = 0.005


class Lag(NamedTuple):
    """Sums over turns, which can be added together."""

    seconds: float = 0
    tolerated_seconds: float = 0
    rated_seconds: float = 0
    stream_seconds: float = 0

    @classmethod
    def of(cls, turns: Iterable[Turn]) -> "Lag":
        return cls.total(
            cls(
                turn.lag_seconds,
                max(TTFT_TOLERANCE_SECONDS, TTFT_TOLERANCE * turn.ttft_seconds),
                turn.lag_seconds if turn.stream_seconds else 0,
                turn.stream_seconds or 0,
            )
            for turn in turns
            if turn.lag_seconds is not None and turn.ttft_seconds is not None
        )

    @classmethod
    def total(cls, lags: Iterable["Lag"]) -> "Lag":
        return cls(*map(sum, zip(*lags, strict=True)))

    @property
    def excess(self) -> float:
        """Above 1, the lag is more than can be ignored."""
        on_ttft = self.seconds / self.tolerated_seconds if self.tolerated_seconds else 0
        return max(on_ttft, self.on_rate / RATE_TOLERANCE)

    @property
    def on_rate(self) -> float:
        return self.rated_seconds / self.stream_seconds if self.stream_seconds >= MIN_STREAM_SECONDS else 0

    def safe_concurrency(self, concurrency: int) -> int | None:
        """None if the present one is. Lag grows at least in step with the streams; the 0.8 leaves a margin."""
        return max(int(0.8 * concurrency / self.excess), 1) if self.excess > 1 else None


def lag_warning(name: str, lag: Lag, turns: int, concurrency: int) -> str | None:
    if (safe := lag.safe_concurrency(concurrency)) is None:
        return None
    advice = f"A concurrency of {safe} should be safe" if safe < concurrency else "Use a machine that is less busy"
    on_rate = f" and its tokens/s off by {lag.on_rate:.1%}" if lag.on_rate else ""
    return (
        f"{name}: the harness itself lagged, so its time to first token may be "
        f"{1000 * lag.seconds / turns:.0f} ms too long{on_rate}. {advice}."
    )
