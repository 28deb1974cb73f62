"""The assumptions on which a recommendation turns, and the values at which it changes."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from harness.analysis.ranking.breakeven import profile
from harness.analysis.ranking.recommendation import Choice, deciding_costs, margin_of, pick
from harness.analysis.user_time import Grid, TaskMinutes

PLAUSIBLE = {
    "hand_minutes": (5, 480),
    "hand_scale": (0.5, 2),
    "attention": (0, 1),
    "fix_share": (0.5, 2),
    "review_share": (0.1, 0.5),
    "escape_minutes": (0, 30),
    "follow_up_minutes": (0, 10),
}
"""The values that a team might well have. The first that matters here is the one that is told first."""
STEPS = 200


class TurningPoint(NamedTuple):
    key: str
    value: float
    is_above: bool
    config: str | None
    """What is recommended beyond it. None is working by hand."""
    is_against_hand: bool = False
    """It is where a model and working by hand change places."""


def turning_points(choice: Choice) -> Iterator[TurningPoint]:
    """Only where, at some plausible value, keeping to the answer would lose more than the margin."""
    minutes = choice.minutes
    for key, ends in PLAUSIBLE.items():
        if key != "hand_scale" or not np.isnan(minutes.outcomes.hand_minutes).all():  # or hand_minutes says it all
            along, now = _Along(minutes, key), getattr(minutes.user, key)
            for end in (min(ends[0], now), max(ends[1], now)):
                yield from along.changes(now, end)


class _Along:
    """The answer as one assumption moves."""

    def __init__(self, minutes: TaskMinutes, key: str) -> None:
        self._key, self._names, self._costs = key, minutes.outcomes.configs, deciding_costs(minutes)
        knots, scores = profile(minutes, key)
        at_knots = [minutes.with_values(**{key: knot}) for knot in knots]
        self._knots = np.array(knots, dtype=float)
        self._rows = np.column_stack([scores, [one.by_hand for one in at_knots], list(map(margin_of, at_knots))])

    def changes(self, now: float, end: float) -> Iterator[TurningPoint]:
        chosen, is_by_hand = self._chosen(now), self._is_by_hand(now)
        scores, by_hand, margin = self._at(end)
        if scores[chosen] - scores.min() > margin:
            value = _first_change(self._chosen, now, end)
            yield TurningPoint(self._key, value, end > now, self._names[self._chosen(value)])
        if self._is_by_hand(end) != is_by_hand and abs(scores[self._chosen(end)] - by_hand) > margin:
            value = _first_change(self._is_by_hand, now, end)
            config = self._names[self._chosen(value)] if is_by_hand else None
            yield TurningPoint(self._key, value, end > now, config, is_against_hand=True)

    def _at(self, value: float) -> tuple[Grid, float, float]:
        """The scores, the minutes by hand and the margin."""
        end = int(np.clip(np.searchsorted(self._knots, value), 1, len(self._knots) - 1))
        share = (value - self._knots[end - 1]) / (self._knots[end] - self._knots[end - 1])
        row = self._rows[end - 1] + share * (self._rows[end] - self._rows[end - 1])
        return row[:-2], row[-2], row[-1]

    def _chosen(self, value: float) -> int:
        scores, _, margin = self._at(value)
        return pick(scores, self._costs, margin)

    def _is_by_hand(self, value: float) -> bool:
        scores, by_hand, _ = self._at(value)
        return bool(by_hand < scores[self._chosen(value)])


def _first_change(answer: Callable[[float], object], start: float, end: float) -> float:
    """A value just past the first at which the answer is no longer that at `start`."""
    kept = answer(start)
    past = next(float(value) for value in np.linspace(start, end, STEPS) if answer(value) != kept)
    for _ in range(30):
        middle = (start + past) / 2
        start, past = (middle, past) if answer(middle) == kept else (start, middle)
    return past
