from .context import acting_as, current_tenant


class Exports:
    def __init__(self, store, settings, entries):
        self._store = store
        self._settings = settings
        self._entries = entries
        self._mark = None

    def lines(self):
        self._mark = self._settings.get("decimal")
        yield "tenant;project;amount"
        for tenant_id, project, cents in self._rows():
            yield f"{tenant_id};{project};{self._money(cents)}"

    def _rows(self):
        for project, cents in self._entries.priced():
            yield current_tenant(), project, cents
        for client in self._store.clients_of(current_tenant()):
            with acting_as(client):
                yield from self._rows()

    def _money(self, cents):
        return f"{cents // 100}{self._mark}{cents % 100:02d}"
