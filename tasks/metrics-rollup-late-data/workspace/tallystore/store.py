from . import ingest, lines, maintenance, queries, snapshot
from .cache import QueryCache
from .points import Point
from .state import State


class Store:
    def __init__(self):
        self._state = State()
        self._cache = QueryCache()

    def write(self, series, ts, value, revision=0):
        point = Point(series, ts, value, revision)
        ingest.check(self._state, point)
        if ingest.apply(self._state, point):
            self._cache.touch(series, ts)

    def write_many(self, points):
        for point in ingest.apply_batch(self._state, list(points)):
            self._cache.touch(point.series, point.ts)

    def import_lines(self, text):
        self.write_many(lines.parse(text))

    def maintain(self, now):
        maintenance.run(self._state, now)
        self._cache.clear()

    def query(self, pattern, start, end, step):
        tier = queries.tier_for(self._state, start, end, step)
        return self._cache.fetch(pattern, start, end, step, lambda: queries.read(tier, pattern, start, end))

    def sizes(self):
        tiers = {name: len(tier.buckets) for name, tier in self._state.tiers.items()}
        return {"raw": len(self._state.raw.points), **tiers}

    def snapshot(self):
        return snapshot.dump(self._state)

    @classmethod
    def restore(cls, text):
        store = cls()
        store._state = snapshot.load(text)
        return store
