from .tiers import DAY, HOUR, floor

KEEP_RAW = 6 * HOUR
KEEP_MINUTES = 12 * HOUR
KEEP_HOURS = 3 * DAY


def roll(tier, now):
    upto = floor(now, tier.width)
    for (series, ts), stats in tier.finer.buckets.items():
        if tier.rolled <= ts < upto:
            tier.add(series, ts, stats)
    tier.rolled = max(tier.rolled, upto)


def run(state, now):
    roll(state.hours, now)
    roll(state.days, now)
    state.raw.expire(now - KEEP_RAW)
    state.minutes.expire(now - KEEP_MINUTES)
    state.hours.expire(now - KEEP_HOURS)
