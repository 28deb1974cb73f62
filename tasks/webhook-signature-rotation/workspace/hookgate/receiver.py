import time
from dataclasses import dataclass

from .replay import SeenDeliveries
from .signing import MalformedHeader, matches, parse_header


@dataclass(frozen=True)
class Delivery:
    source: str
    timestamp: int
    body: bytes


class Receiver:
    def __init__(self, sources, clock=time.time):
        self._sources = sources
        self._clock = clock
        self._seen = SeenDeliveries()
        self.inbox = []

    def receive(self, source_name, header, body):
        """Returns the HTTP status and a reason."""
        source = self._sources.get(source_name)
        if source is None:
            return 404, "unknown source"
        try:
            timestamp, signature = parse_header(header)
        except MalformedHeader:
            return 400, "malformed header"
        now = self._clock()
        if abs(now - timestamp) > source.tolerance:
            return 401, "stale timestamp"
        if not matches(source.secret, timestamp, body, signature):
            return 401, "bad signature"
        if not self._seen.first_time((source.name, signature), now, timestamp + source.tolerance):
            return 200, "duplicate"
        self.inbox.append(Delivery(source.name, timestamp, body))
        return 202, "accepted"
