from typing import NamedTuple


class Point(NamedTuple):
    series: str
    ts: int
    value: int | None
    revision: int = 0


class RawPoints:
    def __init__(self):
        self.points = {}
        self.horizon = 0

    def get(self, series, ts):
        return self.points.get((series, ts))

    def is_news(self, point):
        known = self.get(point.series, point.ts)
        return known is None or point.revision > known.revision

    def put(self, point):
        if point.value is None:
            self.points.pop((point.series, point.ts), None)
        else:
            self.points[point.series, point.ts] = point

    def expire(self, horizon):
        self.horizon = max(self.horizon, horizon)
        self.points = {key: point for key, point in self.points.items() if point.ts >= self.horizon}
