import time


class SystemClock:
    def now(self):
        return int(time.time())


class FakeClock:
    def __init__(self, now=0):
        self._now = now

    def now(self):
        return self._now

    def advance(self, seconds):
        self._now += seconds
