from collections import OrderedDict


class Store:
    def __init__(self, max_bytes):
        self.max_bytes = max_bytes
        self.size = 0
        self._entries = OrderedDict()

    def __iter__(self):
        """Least recently used first."""
        return iter(self._entries.values())

    def get(self, url):
        return self._entries.get(url)

    def touch(self, url):
        self._entries.move_to_end(url)

    def put(self, entry):
        self.drop(entry.url)
        if entry.size > self.max_bytes:
            return
        self._entries[entry.url] = entry
        self.size += entry.size
        while self.size > self.max_bytes:
            self.drop(next(iter(self._entries)))

    def drop(self, url):
        entry = self._entries.pop(url, None)
        if entry:
            self.size -= entry.size
