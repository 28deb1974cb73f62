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
        """Settings flow down the tree and summaries flow up it, so both directions go."""
        tenants = [ctx.tenant_id]
        for tenant_id in tenants:
            tenants.extend(self._store.clients_of(tenant_id))
        above = ctx.tenant_id
        while (above := self._store.partner_of(above)) is not None:
            tenants.append(above)
        for tenant_id in tenants:
            for key in keys:
                self._values.pop((tenant_id, key), None)
