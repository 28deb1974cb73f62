import hashlib
import time
from dataclasses import dataclass

from .replay import SeenDeliveries
from .signing import MalformedHeader, matches, parse_header


@dataclass(frozen=True)
class Delivery:
    source: str
    timestamp: int
    body: bytes
    secret_id: str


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
            timestamp, signatures = parse_header(header)
        except MalformedHeader:
            return 400, "malformed header"
        now = self._clock()
        if abs(now - timestamp) > source.tolerance:
            return 401, "stale timestamp"
        matching = [secret for secret in source.secrets if matches(secret.value, timestamp, body, signatures)]
        live = [secret for secret in matching if not secret.expired(now)]
        if not live:
            return 401, "expired secret" if matching else "bad signature"
        key = (source.name, timestamp, hashlib.sha256(body).digest())
        if not self._seen.first_time(key, now, timestamp + source.tolerance):
            return 200, "duplicate"
        self.inbox.append(Delivery(source.name, timestamp, body, live[0].id))
        return 202, "accepted"
