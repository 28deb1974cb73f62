from contextlib import contextmanager


class Database:
    """Nested transactions over a backend that has only flat ones. Writing None deletes."""

    def __init__(self, backend, cache, events):
        self.get, self.scan = backend.get, backend.scan
        self._backend, self._cache, self._events = backend, cache, events
        self._depth = 0
        self._undo = []
        self._changes = []

    def write(self, table, key, value):
        previous = self.get(table, key)
        self._apply(table, key, value)
        self._undo.append((table, key, previous))

    def announce(self, change):
        self._changes.append(change)

    @contextmanager
    def transaction(self):
        outermost, writes, changes = not self._depth, len(self._undo), len(self._changes)
        if outermost:
            self._backend.begin()
        self._depth += 1
        try:
            yield
            if outermost:
                self._backend.commit()
        except BaseException:
            self._cache.clear()
            undo = self._undo[writes:]
            del self._undo[writes:], self._changes[changes:]
            if outermost:
                self._backend.rollback()
            else:
                for row in reversed(undo):
                    self._apply(*row)
            raise
        finally:
            self._depth -= 1
        if outermost:
            committed, self._changes, self._undo = self._changes, [], []
            self._events.publish(*committed)

    def _apply(self, table, key, value):
        if value is None:
            self._backend.delete(table, key)
        else:
            self._backend.put(table, key, value)
