"""A stored run as it would have gone at another speed."""

from collections.abc import Iterable, Iterator, Mapping

from harness.config import Retiming
from harness.records import Episode, Turn


def retimed(
    episodes: Iterable[Episode], changes: Mapping[str, Retiming], rates: Mapping[str, float]
) -> Iterator[Episode]:
    """`rates` has each configuration's measured tokens/s, for the turns that have none of their own."""
    for episode in episodes:
        if episode.config in changes and episode.wait_seconds is not None:
            for turn in episode.turns:
                before = turn.seconds
                _retime(turn, changes[episode.config], rates[episode.config])
                episode.wait_seconds = max(episode.wait_seconds + turn.seconds - before, 0)
        yield episode


def _retime(turn: Turn, change: Retiming, usual_rate: float) -> None:
    """A turn is a delay and then generation. Hidden reasoning is generation, though it falls inside the TTFT."""
    if not turn.output_tokens or turn.cut:
        return
    tokens, rate = turn.output_tokens - 1, turn.tokens_per_second or usual_rate
    generating = min(tokens / rate, turn.seconds)
    speed_up = (change.tokens_per_second or rate) / rate
    old_delay = turn.seconds - generating
    delay = old_delay if change.ttft_seconds is None else change.ttft_seconds
    turn.seconds = delay + generating / speed_up
    if turn.ttft_seconds is not None:
        turn.ttft_seconds = delay + max(turn.ttft_seconds - old_delay, 0) / speed_up
    turn.stream_seconds = turn.stream_seconds and turn.stream_seconds / speed_up
    turn.lag_seconds = None
