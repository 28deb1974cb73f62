"""A stored run as it would have gone at another speed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from harness.config import Retiming
from harness.records import Attempt, Episode, Turn


def retimed(
    episodes: Iterable[Episode], changes: Mapping[str, Retiming], rates: Mapping[str, float]
) -> Iterator[Episode]:
    """`rates` has each configuration's measured tokens/s, for the turns that have none of their own."""
    for episode in episodes:
        if episode.config not in changes or episode.wait_seconds is None:
            yield episode
            continue
        turns = [_retimed_turn(turn, changes[episode.config], rates[episode.config]) for turn in episode.turns]
        both = list(zip(episode.turns, turns, strict=True))
        left = iter(both)
        attempts = [one.model_copy(update=_times(one, list(islice(left, one.turns)))) for one in episode.attempts]
        yield episode.model_copy(update={"turns": turns, "attempts": attempts, **_times(episode, both)})


def _times(work: Episode | Attempt, turns: Sequence[tuple[Turn, Turn]]) -> dict[str, float | None]:
    """`turns` has each of its turns as it was, and as it would be."""
    if work.wait_seconds is None:
        return {}
    wait = work.wait_seconds
    for before, after in turns:
        wait = max(wait + after.seconds - before.seconds, 0)
    model = work.model_seconds and max(work.model_seconds + wait - work.wait_seconds, 0)
    return {"wait_seconds": wait, "model_seconds": model}


def _retimed_turn(turn: Turn, change: Retiming, usual_rate: float) -> Turn:
    """A turn is a delay and then generation. Hidden reasoning is generation, though it falls inside the TTFT."""
    if not turn.output_tokens or turn.cut:
        return turn
    tokens, rate = turn.output_tokens - 1, turn.tokens_per_second or usual_rate
    generating = min(tokens / rate, turn.seconds)
    speed_up = (change.tokens_per_second or rate) / rate
    old_delay = turn.seconds - generating
    delay = old_delay if change.ttft_seconds is None else change.ttft_seconds
    ttft = None if turn.ttft_seconds is None else delay + max(turn.ttft_seconds - old_delay, 0) / speed_up
    return turn.model_copy(
        update={
            "seconds": delay + generating / speed_up,
            "ttft_seconds": ttft,
            "stream_seconds": turn.stream_seconds and turn.stream_seconds / speed_up,
            "lag_seconds": None,
        }
    )
