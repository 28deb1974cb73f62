class Table:
    """A router's routes and mounts, by name."""

    def __init__(self):
        self._entries = {}

    def put(self, entry):
        self._entries[entry.name] = entry
        return entry

    def remove(self, name):
        del self._entries[name]

    def get(self, name):
        return self._entries[name]

    def in_order(self):
        return sorted(self._entries.values(), key=lambda entry: -entry.priority)
