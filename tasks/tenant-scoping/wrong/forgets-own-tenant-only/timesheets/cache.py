from copy import deepcopy


class Cache:
    def __init__(self, store):
        self._store = store
        self._values = {}

    def get(self, ctx, key, compute):
        key = (ctx.tenant_id, key)
        if key not in self._values:
            self._values[key] = compute()
        return deepcopy(self._values[key])

    def forget(self, ctx, *keys):
        for key in keys:
            self._values.pop((ctx.tenant_id, key), None)
