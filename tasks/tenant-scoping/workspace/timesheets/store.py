"""Stand-in for the database. Reading a tenant's rows is what costs; the tenant tree is kept in memory."""


class UnknownTenant(KeyError):
    pass


class Store:
    def __init__(self):
        self._partners = {}
        self._rows = {}
        self.reads = 0

    def add_tenant(self, tenant_id, partner=None):
        if tenant_id in self._partners:
            raise ValueError(f"{tenant_id} already exists")
        if partner is not None:
            self._check(partner)
        self._partners[tenant_id] = partner

    def partner_of(self, tenant_id):
        self._check(tenant_id)
        return self._partners[tenant_id]

    def clients_of(self, tenant_id):
        return sorted(client for client, partner in self._partners.items() if partner == tenant_id)

    def append(self, tenant_id, table, row):
        self._check(tenant_id)
        self._rows.setdefault((tenant_id, table), []).append(dict(row))

    def rows(self, tenant_id, table):
        self._check(tenant_id)
        self.reads += 1
        return [dict(row) for row in self._rows.get((tenant_id, table), ())]

    def _check(self, tenant_id):
        if tenant_id not in self._partners:
            raise UnknownTenant(tenant_id)
