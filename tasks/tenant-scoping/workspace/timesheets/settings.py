from .context import acting_as, current_tenant

# rate is in cents per minute; long_entry is in minutes
DEFAULTS = {"rate": 100, "decimal": ".", "long_entry": 600}


class Settings:
    def __init__(self, store, cache, audit):
        self._store = store
        self._cache = cache
        self._audit = audit

    def get(self, name):
        return self._effective()[name]

    def set(self, name, value):
        if name not in DEFAULTS:
            raise ValueError(f"unknown setting {name}")
        self._store.append(current_tenant(), "settings", {"name": name, "value": value})
        self._cache.forget("settings", "summary")
        self._audit.record(f"set {name}")

    def _effective(self):
        return self._cache.get("settings", lambda: self._load())

    def _load(self):
        values = dict(DEFAULTS)
        partner = self._store.partner_of(current_tenant())
        if partner is not None:
            with acting_as(partner):
                values = self._effective()
        for row in self._store.rows(current_tenant(), "settings"):
            values[row["name"]] = row["value"]
        return values
