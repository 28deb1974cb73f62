from .errors import TooLate
from .tiers import MINUTE, floor


def check(state, point):
    if point.ts < state.raw.horizon:
        raise TooLate(f"{point.series} at {point.ts} is older than {state.raw.horizon}")


def apply(state, point):
    """Return whether the point changed anything."""
    if not state.raw.is_news(point):
        return False
    state.raw.put(point)
    minute = floor(point.ts, MINUTE)
    state.minutes.set(point.series, minute, state.raw.minute(point.series, minute))
    state.hours.rebuild(point.series, point.ts)
    state.days.rebuild(point.series, point.ts)
    return True


def apply_batch(state, points):
    """Return the points that changed anything."""
    for point in points:
        check(state, point)
    return [point for point in points if apply(state, point)]
