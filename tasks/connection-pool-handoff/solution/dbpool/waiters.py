from collections import deque


class Waiter:
    def __init__(self, signal):
        self.signal = signal
        self.admitted = False
        self.entry = None

    def admit(self, entry):
        """Hand over a connection, or with None the room to open one."""
        self.admitted = True
        self.entry = entry
        self.signal.set()


class WaitQueue:
    """Waiting callers, oldest first. Guarded by the pool's lock."""

    def __init__(self, runtime):
        self._runtime = runtime
        self._waiters = deque()

    def __len__(self):
        return len(self._waiters)

    def join(self):
        waiter = Waiter(self._runtime.signal())
        self._waiters.append(waiter)
        return waiter

    def leave(self, waiter):
        if waiter in self._waiters:
            self._waiters.remove(waiter)

    def pop(self):
        return self._waiters.popleft()
