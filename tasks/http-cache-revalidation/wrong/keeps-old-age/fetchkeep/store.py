from collections import OrderedDict


class Store:
    def __init__(self, max_bytes):
        self.max_bytes = max_bytes
        self.size = 0
        self._entries = OrderedDict()
        self._by_url = {}

    def __iter__(self):
        """Least recently used first."""
        return iter(self._entries)

    def matching(self, request):
        return [entry for entry in self._by_url.get(request.url, ()) if entry.matches(request)]

    def next_serial(self, url):
        return 1 + max((entry.serial for entry in self._by_url.get(url, ())), default=0)

    def touch(self, entry):
        self._entries.move_to_end(entry)

    def put(self, entry):
        if entry.size > self.max_bytes:
            return
        self._entries[entry] = None
        self._by_url.setdefault(entry.url, []).append(entry)
        self.size += entry.size
        while self.size > self.max_bytes:
            self.remove(next(iter(self._entries)))

    def remove(self, entry):
        del self._entries[entry]
        self._by_url[entry.url].remove(entry)
        if not self._by_url[entry.url]:
            del self._by_url[entry.url]
        self.size -= entry.size

    def drop(self, url):
        for entry in list(self._by_url.get(url, ())):
            self.remove(entry)
