import threading

from .driver import Entry, hang_up, is_alive
from .errors import PoolClosed, PoolTimeout
from .lease import Lease
from .runtime import Runtime
from .settings import Settings
from .stats import Stats
from .waiters import WaitQueue


class Pool:
    def __init__(self, connector, settings=None, runtime=None):
        self._connector = connector
        self._settings = settings or Settings()
        self._runtime = runtime or Runtime()
        self._lock = threading.Lock()
        self._queue = WaitQueue(self._runtime)
        self._idle = []
        self._size = 0
        self._max_size = self._settings.max_size
        self._generation = 0
        self._closed = False

    def acquire(self, timeout=None):
        """Return a Lease. The timeout covers waiting for a turn, not connecting."""
        if timeout is None:
            timeout = self._settings.timeout
        entry = waiter = None
        with self._lock:
            if self._closed:
                raise PoolClosed("the pool is closed")
            if self._idle:
                entry = self._idle.pop()
            elif self._size < self._max_size:
                self._size += 1
            else:
                waiter = self._queue.join()
        if waiter is not None:
            entry = self._wait(waiter, timeout)
        try:
            # invalidate() may be called during the ping, hence the second look.
            if entry is not None and (self._outdated(entry) or not is_alive(entry) or self._outdated(entry)):
                dead, entry = entry, None
                hang_up(dead)
            return Lease(entry or self._open(), self._give_back)
        except BaseException:
            self._pass_on(entry, broken=True)
            raise

    def reap(self):
        """Close idle connections that are too old or have been idle for too long."""
        cutoff = self._runtime.now() - self._settings.max_idle
        with self._lock:
            old = [entry for entry in self._idle if entry.idle_since <= cutoff or self._outdated(entry)]
            self._idle = [entry for entry in self._idle if entry not in old]
        self._retire(old)

    def invalidate(self):
        """Stop using the present connections, for instance after a failover."""
        with self._lock:
            self._generation += 1
            old, self._idle = self._idle, []
        self._retire(old)

    def resize(self, max_size):
        if max_size < 1:
            raise ValueError("max_size must be at least 1")
        with self._lock:
            self._max_size = max_size
            self._fill_room()
            surplus = max(0, self._size - max_size)
            old, self._idle = self._idle[:surplus], self._idle[surplus:]
        self._retire(old)

    def close(self):
        with self._lock:
            self._closed = True
            old, self._idle = self._idle, []
            while self._queue:
                self._queue.pop().signal.set()
        self._retire(old)

    def stats(self):
        with self._lock:
            return Stats(self._size, len(self._idle), len(self._queue), self._max_size)

    def _wait(self, waiter, timeout):
        try:
            waiter.signal.wait(timeout)
        except BaseException:
            with self._lock:
                self._queue.leave(waiter)
            if waiter.admitted:
                self._pass_on(waiter.entry, broken=False)
            raise
        with self._lock:
            self._queue.leave(waiter)
            if waiter.admitted:
                return waiter.entry
            if self._closed:
                raise PoolClosed("the pool is closed")
        raise PoolTimeout(f"no connection within {timeout}s")

    def _open(self):
        generation = self._generation
        return Entry(self._connector.connect(), generation, self._runtime.now())

    def _pass_on(self, entry, broken):
        if entry is None:
            self._free_slot()
        else:
            self._give_back(entry, broken)

    def _free_slot(self):
        with self._lock:
            self._size -= 1
            self._fill_room()

    def _fill_room(self):
        """Admit waiters for as long as there is room. Needs the lock."""
        while self._queue and self._size < self._max_size:
            self._size += 1
            self._queue.pop().admit(None)

    def _outdated(self, entry):
        age = self._runtime.now() - entry.opened_at
        return entry.generation != self._generation or age >= self._settings.max_lifetime

    def _give_back(self, entry, broken):
        with self._lock:
            if not (broken or self._closed or self._size > self._max_size or self._outdated(entry)):
                if self._queue:
                    self._queue.pop().admit(entry)
                else:
                    entry.idle_since = self._runtime.now()
                    self._idle.append(entry)
                return
        self._retire([entry])

    def _retire(self, entries):
        """Close each connection before giving up its slot, and close them all even if interrupted."""
        interruption = None
        for entry in entries:
            self._free_slot()
            try:
                hang_up(entry)
            except BaseException as error:
                interruption = interruption or error
        if interruption is not None:
            raise interruption
