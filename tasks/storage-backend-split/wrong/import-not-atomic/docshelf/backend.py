from copy import deepcopy


class MemoryBackend:
    def __init__(self):
        self._tables = {}
        self._saved = None

    def get(self, table, key):
        return deepcopy(self._tables.get(table, {}).get(key))

    def put(self, table, key, value):
        self._tables.setdefault(table, {})[key] = deepcopy(value)

    def delete(self, table, key):
        self._tables.get(table, {}).pop(key, None)

    def scan(self, table):
        return deepcopy(list(self._tables.get(table, {}).items()))

    def begin(self):
        self._saved = {name: dict(rows) for name, rows in self._tables.items()}

    def commit(self):
        self._saved = None

    def rollback(self):
        self._tables, self._saved = self._saved, None
