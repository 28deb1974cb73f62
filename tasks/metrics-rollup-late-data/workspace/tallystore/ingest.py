from .errors import TooLate
from .stats import Stats
from .tiers import MINUTE, floor


def check(state, point):
    if point.ts < state.raw.horizon:
        raise TooLate(f"{point.series} at {point.ts} is older than {state.raw.horizon}")


def apply(state, point):
    """Return whether the point changed anything."""
    if not state.raw.is_news(point):
        return False
    previous = state.raw.get(point.series, point.ts)
    state.raw.put(point)
    minute = floor(point.ts, MINUTE)
    if previous is not None:
        state.minutes.set(point.series, minute, state.minutes.buckets[point.series, minute].without(previous.value))
    if point.value is not None:
        state.minutes.add(point.series, minute, Stats.of(point.value))
    return True


def apply_batch(state, points):
    """Return the points that changed anything."""
    for point in points:
        check(state, point)
    # Backlogs are mostly redeliveries.
    distinct = {(point.series, point.ts): point for point in points}
    return [point for point in distinct.values() if apply(state, point)]
