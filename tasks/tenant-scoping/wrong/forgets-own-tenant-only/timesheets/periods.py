class Periods:
    def __init__(self, store, audit, queue):
        self._store = store
        self._audit = audit
        self._queue = queue

    def close(self, ctx, period):
        self._audit.record(ctx, f"close {period}")
        self._queue.enqueue(ctx, "statement", period)
        for client in self._store.clients_of(ctx.tenant_id):
            self.close(ctx.on_behalf_of(client), period)
