class Exports:
    def __init__(self, store, settings, entries):
        self._store = store
        self._settings = settings
        self._entries = entries

    def lines(self, ctx):
        mark = self._settings.get(ctx, "decimal")
        yield "tenant;project;amount"
        for tenant_id, project, cents in self._rows(ctx):
            yield f"{tenant_id};{project};{self._money(cents, mark)}"

    def _rows(self, ctx):
        for project, cents in self._entries.priced(ctx):
            yield ctx.tenant_id, project, cents
        for client in self._store.clients_of(ctx.tenant_id):
            yield from self._rows(ctx.on_behalf_of(client))

    def _money(self, cents, mark):
        return f"{cents // 100}{mark}{cents % 100:02d}"
