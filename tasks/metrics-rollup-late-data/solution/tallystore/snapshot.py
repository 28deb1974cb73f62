import json

from .points import Point
from .state import State
from .stats import Stats
from .tiers import MINUTE, floor


def dump(state):
    data = {"version": 2, "raw": list(state.raw.points.values()), "raw_horizon": state.raw.horizon}
    data["expired"] = state.raw.expired
    for name, tier in state.tiers.items():
        rows = [[series, start, *stats] for (series, start), stats in tier.buckets.items()]
        data[name] = {"horizon": tier.horizon, "rolled": tier.rolled, "buckets": rows}
    return json.dumps(data)


def load(text):
    data = json.loads(text)
    state = State()
    state.raw.horizon = data["raw_horizon"]
    for row in data["raw"]:
        state.raw.put(Point(*row))
    for name, tier in state.tiers.items():
        tier.horizon, tier.rolled = data[name]["horizon"], data[name]["rolled"]
        for series, start, *stats in data[name]["buckets"]:
            tier.set(series, start, Stats(*stats))
    if data["version"] == 1:
        repair(state)
    else:
        state.raw.expired = {series: stats and Stats(*stats) for series, stats in data["expired"].items()}
    return state


def repair(state):
    """Version 1 left rollups stale. Rebuild those whose finer data is complete."""
    raw = state.raw
    for (series, start), stats in list(state.minutes.buckets.items()):
        if floor(raw.horizon, MINUTE) <= start:
            kept = raw.between(series, start, start + MINUTE)
            count, total = (stats.count - kept.count, stats.total - kept.total) if kept else stats[:2]
            if count:
                # Points were dropped. With more than one, the minute's extremes are the best we know.
                raw.expired[series] = Stats.of(total) if count == 1 else stats._replace(count=count, total=total)
            state.minutes.set(series, start, raw.minute(series, start))
    for tier in (state.hours, state.days):
        for series, start in {(series, floor(ts, tier.width)) for series, ts in [*tier.buckets, *tier.finer.buckets]}:
            tier.rebuild(series, start)
