from .context import acting_as, current_tenant


class Periods:
    def __init__(self, store, audit, queue):
        self._store = store
        self._audit = audit
        self._queue = queue

    def close(self, period):
        self._audit.record(f"close {period}")
        self._queue.enqueue("statement", period)
        for client in self._store.clients_of(current_tenant()):
            with acting_as(client):
                self.close(period)
