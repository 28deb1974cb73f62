# rate is in cents per minute; long_entry is in minutes
DEFAULTS = {"rate": 100, "decimal": ".", "long_entry": 600}


class Settings:
    def __init__(self, store, cache, audit):
        self._store = store
        self._cache = cache
        self._audit = audit

    def get(self, ctx, name):
        return self._effective(ctx)[name]

    def set(self, ctx, name, value):
        if name not in DEFAULTS:
            raise ValueError(f"unknown setting {name}")
        self._store.append(ctx.tenant_id, "settings", {"name": name, "value": value})
        self._cache.forget(ctx, "settings", "summary")
        self._audit.record(ctx, f"set {name}")

    def _effective(self, ctx):
        return self._cache.get(ctx, "settings", lambda: self._load(ctx))

    def _load(self, ctx):
        values = dict(DEFAULTS)
        partner = self._store.partner_of(ctx.tenant_id)
        if partner is not None:
            values = self._effective(ctx.on_behalf_of(partner))
        for row in self._store.rows(ctx.tenant_id, "settings"):
            values[row["name"]] = row["value"]
        return values
