from .audit import Audit
from .cache import Cache
from .entries import Entries
from .exports import Exports
from .handlers import Handlers
from .jobs import Queue
from .periods import Periods
from .settings import Settings


class App:
    def __init__(self, store, spool, send):
        """`send(tenant_id, subject, lines)` delivers a message to a tenant."""
        cache = Cache(store)
        self._store = store
        self._queue = Queue(spool)
        self._audit = Audit(store)
        self._settings = Settings(store, cache, self._audit)
        self._entries = Entries(store, cache, self._settings, self._audit, self._queue)
        self._exports = Exports(store, self._settings, self._entries)
        self._periods = Periods(store, self._audit, self._queue)
        self._handlers = Handlers(self._exports, self._audit, send)

    def add_tenant(self, tenant_id, partner=None):
        self._store.add_tenant(tenant_id, partner)

    def log_time(self, ctx, project, minutes):
        self._entries.add(ctx, project, minutes)

    def configure(self, ctx, name, value):
        self._settings.set(ctx, name, value)

    def setting(self, ctx, name):
        return self._settings.get(ctx, name)

    def summary(self, ctx):
        return self._entries.summary(ctx)

    def export(self, ctx):
        return self._exports.lines(ctx)

    def close_period(self, ctx, period):
        self._periods.close(ctx, period)

    def batch(self, ctx):
        return self._queue.batch(ctx)

    def audit_log(self, ctx):
        return self._audit.log(ctx)

    def run_jobs(self):
        return self._queue.run(self._handlers.table())
