import json

from .points import Point
from .state import State
from .stats import Stats


def dump(state):
    data = {"version": 1, "raw": list(state.raw.points.values()), "raw_horizon": state.raw.horizon}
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
    return state
