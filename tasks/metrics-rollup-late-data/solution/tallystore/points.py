from typing import NamedTuple

from .stats import Stats, combine
from .tiers import MINUTE, floor


class Point(NamedTuple):
    series: str
    ts: int
    value: int | None
    revision: int = 0


class RawPoints:
    def __init__(self):
        self.points = {}
        self.horizon = 0
        self.expired = {}  # by series: the dropped part of the minute that the horizon cuts through

    def get(self, series, ts):
        return self.points.get((series, ts))

    def is_news(self, point):
        known = self.get(point.series, point.ts)
        return known is None or point.revision > known.revision

    def put(self, point):
        self.points[point.series, point.ts] = point

    def between(self, series, start, end):
        points = (self.get(series, ts) for ts in range(start, end))
        return combine(Stats.of(point.value) for point in points if point and point.value is not None)

    def minute(self, series, start):
        dropped = self.expired.get(series) if start < self.horizon else None
        return combine([dropped, self.between(series, start, start + MINUTE)])

    def expire(self, horizon):
        if horizon <= self.horizon:
            return
        edge = floor(horizon, MINUTE)
        if edge > self.horizon:
            self.expired = {}
        for series in {series for series, ts in self.points if edge <= ts < horizon}:
            self.expired[series] = combine([self.expired.get(series), self.between(series, edge, horizon)])
        self.horizon = horizon
        self.points = {key: point for key, point in self.points.items() if point.ts >= horizon}
