from fnmatch import fnmatchcase

from .errors import BadQuery
from .stats import combine


def tier_for(state, start, end, step):
    for tier in state.tiers.values():
        if tier.width == step:
            if start % step or end % step:
                raise BadQuery("start and end must be multiples of the step")
            return tier
    raise BadQuery(f"unknown step: {step}")


def read(tier, pattern, start, end):
    found = {}
    for (series, ts), stats in tier.view().items():
        if start <= ts < end and fnmatchcase(series, pattern):
            found[ts] = combine([found.get(ts), stats])
    return dict(sorted(found.items()))
