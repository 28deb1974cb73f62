from .stats import combine

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR


def floor(ts, width):
    return ts - ts % width


class Tier:
    """Buckets of one width, keyed by (series, start)."""

    def __init__(self, width, finer=None):
        self.width = width
        self.finer = finer
        self.buckets = {}
        self.horizon = 0
        self.rolled = 0  # buckets before this are stored here; later ones are read from the finer tier

    def set(self, series, start, stats):
        if stats is None:
            self.buckets.pop((series, start), None)
        else:
            self.buckets[series, start] = stats

    def add(self, series, ts, stats):
        start = floor(ts, self.width)
        self.set(series, start, combine([self.buckets.get((series, start)), stats]))

    def rebuild(self, series, ts):
        """Recompute a rolled bucket, provided that the finer tier still has all of it."""
        start = floor(ts, self.width)
        if self.finer.horizon <= start < self.rolled:
            parts = range(start, start + self.width, self.finer.width)
            self.set(series, start, combine(self.finer.buckets.get((series, part)) for part in parts))

    def view(self):
        """Every bucket, whether or not it has been rolled up yet."""
        found = dict(self.buckets)
        if self.finer:
            for (series, ts), stats in self.finer.view().items():
                if ts >= self.rolled:
                    key = series, floor(ts, self.width)
                    found[key] = combine([found.get(key), stats])
        return found

    def expire(self, horizon):
        self.horizon = max(self.horizon, floor(horizon, self.width))
        self.buckets = {key: stats for key, stats in self.buckets.items() if key[1] >= self.horizon}
