class Audit:
    def __init__(self, store):
        self._store = store

    def record(self, ctx, action):
        self._store.append(ctx.tenant_id, "audit", {"actor": ctx.actor, "action": action})

    def log(self, ctx):
        return [(row["actor"], row["action"]) for row in self._store.rows(ctx.tenant_id, "audit")]
