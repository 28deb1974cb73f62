class Housekeeper:
    """Periodic upkeep. `primary` returns the name of the current database host; `report` takes gauges."""

    def __init__(self, pool, primary, report):
        self._pool = pool
        self._primary = primary
        self._report = report
        self._host = primary()

    def tick(self):
        host = self._primary()
        if host != self._host:
            self._host = host
            self._pool.invalidate()
        self._pool.reap()
        self._report(self._pool.stats().gauges())
