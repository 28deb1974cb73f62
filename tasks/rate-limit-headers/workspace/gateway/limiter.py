import time


class FixedWindow:
    """Counts requests per key. A key's window opens with its first request and lasts `seconds`."""

    def __init__(self, limit, seconds, overrides=None, clock=time.monotonic):
        self.limit = limit
        self.seconds = seconds
        self.overrides = dict(overrides or {})
        self.clock = clock
        self._windows = {}

    def allow(self, key):
        now = self.clock()
        opened, used = self._windows.get(key, (now, 0))
        if now >= opened + self.seconds:
            opened, used = now, 0
        used += 1
        self._windows[key] = (opened, used)
        return used <= self.overrides.get(key, self.limit)
