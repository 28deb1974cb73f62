class Entries:
    def __init__(self, store, cache, settings, audit, queue):
        self._store = store
        self._cache = cache
        self._settings = settings
        self._audit = audit
        self._queue = queue

    def add(self, ctx, project, minutes):
        if minutes <= 0:
            raise ValueError("minutes must be positive")
        self._store.append(ctx.tenant_id, "entries", {"project": project, "minutes": minutes})
        self._cache.forget(ctx, "summary")
        self._audit.record(ctx, f"log {project}")
        if minutes >= self._settings.get(ctx, "long_entry"):
            self._queue.enqueue(ctx, "review", project)

    def priced(self, ctx):
        rate = self._settings.get(ctx, "rate")
        return [(row["project"], row["minutes"] * rate) for row in self._store.rows(ctx.tenant_id, "entries")]

    def summary(self, ctx):
        return self._cache.get(ctx, "summary", lambda: self._add_up(ctx))

    def _add_up(self, ctx):
        amounts = self.priced(ctx)
        for client in self._store.clients_of(ctx.tenant_id):
            amounts.extend(self.summary(ctx.on_behalf_of(client)).items())
        totals = {}
        for project, cents in amounts:
            totals[project] = totals.get(project, 0) + cents
        return totals
