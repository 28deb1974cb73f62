from .context import current_actor, current_tenant


class Audit:
    def __init__(self, store):
        self._store = store

    def record(self, action):
        self._store.append(current_tenant(), "audit", {"actor": current_actor(), "action": action})

    def log(self):
        return [(row["actor"], row["action"]) for row in self._store.rows(current_tenant(), "audit")]
