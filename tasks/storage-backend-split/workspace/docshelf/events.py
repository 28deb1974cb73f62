import logging
from dataclasses import dataclass

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Change:
    kind: str
    collection: str
    id: int


class Events:
    def __init__(self):
        self._listeners = []
        self._outbox = []
        self._delivering = False

    def subscribe(self, listener):
        self._listeners.append(listener)

    def publish(self, *changes):
        """Deliver changes. Those that a listener makes wait their turn, so every listener sees one order."""
        self._outbox.extend(changes)
        if self._delivering:
            return
        self._delivering = True
        try:
            while self._outbox:
                self._deliver(self._outbox.pop(0))
        finally:
            self._delivering = False

    def _deliver(self, change):
        for listener in list(self._listeners):
            try:
                listener(change)
            except Exception:
                log.exception("listener failed on %s", change)
