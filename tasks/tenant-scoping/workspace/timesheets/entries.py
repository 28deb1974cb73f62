from .context import acting_as, current_tenant


class Entries:
    def __init__(self, store, cache, settings, audit, queue):
        self._store = store
        self._cache = cache
        self._settings = settings
        self._audit = audit
        self._queue = queue

    def add(self, project, minutes):
        if minutes <= 0:
            raise ValueError("minutes must be positive")
        self._store.append(current_tenant(), "entries", {"project": project, "minutes": minutes})
        self._cache.forget("summary")
        self._audit.record(f"log {project}")
        if minutes >= self._settings.get("long_entry"):
            self._queue.enqueue("review", project)

    def priced(self):
        rate = self._settings.get("rate")
        return [(row["project"], row["minutes"] * rate) for row in self._store.rows(current_tenant(), "entries")]

    def summary(self):
        return self._cache.get("summary", lambda: self._add_up())

    def _add_up(self):
        amounts = self.priced()
        for client in self._store.clients_of(current_tenant()):
            with acting_as(client):
                amounts.extend(self.summary().items())
        totals = {}
        for project, cents in amounts:
            totals[project] = totals.get(project, 0) + cents
        return totals
