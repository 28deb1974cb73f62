"""Dashboards ask the same questions over and over."""

from collections import OrderedDict


class QueryCache:
    def __init__(self, capacity=256):
        self.capacity = capacity
        self._entries = OrderedDict()

    def fetch(self, pattern, start, end, step, compute):
        key = pattern, start, end, step
        if key not in self._entries:
            self._entries[key] = compute()
            if len(self._entries) > self.capacity:
                self._entries.popitem(last=False)
        self._entries.move_to_end(key)
        return dict(self._entries[key])

    def touch(self, series, ts):
        """Forget the answers that a point bears on."""
        for key in list(self._entries):
            pattern, start, end, _ = key
            if pattern == series and start <= ts < end:
                del self._entries[key]

    def clear(self):
        self._entries.clear()
