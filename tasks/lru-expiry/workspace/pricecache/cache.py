import time
from collections import OrderedDict
from dataclasses import dataclass


@dataclass
class _Entry:
    value: object
    ttl: float
    stamp: float = 0.0

    def expired(self, now):
        return now - self.stamp >= self.ttl


class TTLCache:
    def __init__(self, capacity, ttl, clock=time.monotonic):
        if capacity < 1:
            raise ValueError("capacity must be at least 1")
        self.capacity = capacity
        self.ttl = ttl
        self.hits = 0
        self.misses = 0
        self._clock = clock
        self._entries = OrderedDict()

    def __contains__(self, key):
        entry = self._entries.get(key)
        return entry is not None and not entry.expired(self._clock())

    def get(self, key, default=None):
        if key not in self:
            self._entries.pop(key, None)
            self.misses += 1
            return default
        self.hits += 1
        return self._touch(key).value

    def get_many(self, keys):
        """Return a dict of those keys that are cached."""
        found = {}
        for key in keys:
            if key in self._entries:
                self.hits += 1
                found[key] = self._touch(key).value
            else:
                self.misses += 1
        return found

    def set(self, key, value, ttl=None):
        self._entries[key] = _Entry(value, self.ttl if ttl is None else ttl)
        self._touch(key)
        if len(self._entries) > self.capacity:
            self._evict()

    def delete(self, key):
        self._entries.pop(key, None)

    def _touch(self, key):
        entry = self._entries[key]
        entry.stamp = self._clock()
        self._entries.move_to_end(key)
        return entry

    def _evict(self):
        now = self._clock()
        for key in [key for key, entry in self._entries.items() if entry.expired(now)]:
            del self._entries[key]
        while len(self._entries) > self.capacity:
            self._entries.popitem(last=False)
