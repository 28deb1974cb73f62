"""An episode as it stood after each of its attempts, so that a run can be judged as if the user had taken over."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from harness.records import Episode, Outcome


class Stop(NamedTuple):
    """What these columns of an episode's row would hold, had the user taken over after one of its attempts."""

    outcome: str
    end_reason: str | None
    changed_nothing: bool
    follow_ups: int
    earlier_admitted: int
    wait_seconds: float | None
    model_seconds: float | None
    tool_seconds: float | None
    contention_seconds: float | None
    retry_seconds: float
    cost_usd: float | None
    waited_turns: int
    faulty_calls: int
    error: None = None
    is_suspect: bool = False


def earlier_stops(episode: Episode) -> tuple[Stop, ...]:
    """One for each attempt but the last."""
    return tuple(_stop(episode, follow_ups) for follow_ups in range(len(episode.attempts) - 1))


def _stop(episode: Episode, follow_ups: int) -> Stop:
    *earlier, last = so_far = episode.attempts[: follow_ups + 1]
    turns = episode.turns[: sum(one.turns for one in so_far)]
    tool_seconds = _total(one.tool_seconds for one in so_far)
    # Contention is measured only for the whole episode, so it is shared out by tool time.
    share = (tool_seconds or 0) / episode.tool_seconds if episode.tool_seconds else 0
    return Stop(
        outcome=last.outcome.value,
        end_reason=last.end_reason,
        changed_nothing=last.files_changed == 0,
        follow_ups=follow_ups,
        earlier_admitted=sum(one.outcome is Outcome.ADMITTED for one in earlier),
        wait_seconds=_total(one.wait_seconds for one in so_far),
        model_seconds=_total(one.model_seconds for one in so_far),
        tool_seconds=tool_seconds,
        contention_seconds=episode.contention_seconds and episode.contention_seconds * share,
        retry_seconds=sum(one.retry_seconds for one in so_far),
        cost_usd=_total(one.cost_usd for one in so_far),
        waited_turns=len(turns),
        faulty_calls=sum(bool(call.fault) for turn in turns for call in turn.calls),
    )


def _total(parts: Iterable[float | None]) -> float | None:
    values = list(parts)
    return None if None in values else sum(filter(None, values), 0.0)


def taken_over(rows: pd.DataFrame, follow_ups: int | None) -> pd.DataFrame:
    """The rows, had the user given at most this many follow-ups. What describes the endpoint is not cut."""
    if follow_ups is None:
        return rows
    rows = rows.assign(most_follow_ups=rows.most_follow_ups.clip(upper=follow_ups))
    if not (is_longer := rows.follow_ups > follow_ups).any():
        return rows
    longer = rows[is_longer]
    stops = pd.DataFrame([earlier[follow_ups] for earlier in longer.earlier], longer.index, list(Stop._fields))
    cut = longer.assign(**{name: stops[name].astype(rows[name].dtype) for name in Stop._fields if name in rows})
    return pd.concat([rows[~is_longer], cut]).loc[rows.index]
