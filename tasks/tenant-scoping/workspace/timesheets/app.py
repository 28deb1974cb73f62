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
        cache = Cache()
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

    def log_time(self, project, minutes):
        self._entries.add(project, minutes)

    def configure(self, name, value):
        self._settings.set(name, value)

    def setting(self, name):
        return self._settings.get(name)

    def summary(self):
        return self._entries.summary()

    def export(self):
        return self._exports.lines()

    def close_period(self, period):
        self._periods.close(period)

    def batch(self):
        return self._queue.batch()

    def audit_log(self):
        return self._audit.log()

    def run_jobs(self):
        return self._queue.run(self._handlers.table())
