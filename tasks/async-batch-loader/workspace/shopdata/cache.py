from collections import OrderedDict

MISS = object()  # nothing is cached
ABSENT = object()  # the backend has no such key


class Cache:
    """Answers with a time to live. When full, the oldest one goes."""

    def __init__(self, size, ttl, clock):
        self._size = size
        self._ttl = ttl
        self._clock = clock
        self._items = OrderedDict()

    def get(self, key):
        if key not in self._items:
            return MISS
        value, expires = self._items[key]
        if self._clock() >= expires:
            del self._items[key]
            return MISS
        return value

    def put(self, key, value):
        self._items[key] = (value, self._clock() + self._ttl)
        self._items.move_to_end(key)
        if len(self._items) > self._size:
            self._items.popitem(last=False)

    def drop(self, key):
        self._items.pop(key, None)

    def keys(self):
        return list(self._items)

    def clear(self):
        self._items.clear()
