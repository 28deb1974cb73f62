from contextlib import contextmanager
from copy import deepcopy


class Database:
    """Nested transactions over a backend that has only flat ones. Writing None deletes.

    Writes wait here until the outermost block ends, so undoing an inner one cannot fail.
    """

    def __init__(self, backend, cache, events):
        self._backend, self._cache, self._events = backend, cache, events
        self._layers = []  # for each open block, (table, key) -> value
        self._changes = []
        self._checks = []

    def get(self, table, key):
        for layer in reversed(self._layers):
            if (table, key) in layer:
                return deepcopy(layer[table, key])
        return self._backend.get(table, key)

    def scan(self, table):
        rows = dict(self._backend.scan(table))
        for layer in self._layers:
            rows.update((key, deepcopy(value)) for (name, key), value in layer.items() if name == table)
        return [(key, value) for key, value in rows.items() if value is not None]

    def write(self, table, key, value):
        self._layers[-1][table, key] = deepcopy(value)

    def announce(self, change):
        self._changes.append(change)

    def before_commit(self, check):
        self._checks.append(check)

    @contextmanager
    def transaction(self):
        outermost, changes, checks = not self._layers, len(self._changes), len(self._checks)
        self._layers.append(layer := {})
        try:
            yield
            if outermost:
                self._commit(layer)
        except BaseException:
            del self._changes[changes:], self._checks[checks:]
            raise
        finally:
            self._layers.pop()
        if outermost:
            committed, self._changes, self._checks = self._changes, [], []
            self._events.publish(*committed)
        else:
            self._layers[-1].update(layer)

    def _commit(self, layer):
        for check in self._checks:
            check()
        self._backend.begin()
        try:
            for (table, key), value in layer.items():
                if value is None:
                    self._backend.delete(table, key)
                else:
                    self._backend.put(table, key, value)
            self._backend.commit()
        except BaseException:
            self._backend.rollback()
            raise
