from .errors import LeaseLost


class Context:
    """The argument to a handler."""

    def __init__(self, queue, lease, job):
        self._queue = queue
        self._lease = lease
        self.job_id = job.id
        self.payload = job.payload
        self.attempt = lease.attempt

    def heartbeat(self):
        if not self._queue.heartbeat(self._lease):
            raise LeaseLost(self.job_id)


class Worker:
    def __init__(self, queue, worker_id, handlers, prefetch=1):
        self._queue = queue
        self._id = worker_id
        self._handlers = handlers
        self._prefetch = prefetch

    def poll(self):
        started = 0
        for lease in self._claim_batch():
            if not self._queue.heartbeat(lease):
                continue
            job = self._queue.get(lease.job_id)
            handler = self._handlers.get(job.name)
            if handler is None:
                self._queue.fail(lease, f"no handler for {job.name}")
                continue
            started += 1
            self._run(handler, lease, job)
        return started

    def _claim_batch(self):
        leases = []
        while len(leases) < self._prefetch and (lease := self._queue.claim(self._id)):
            leases.append(lease)
        return leases

    def _run(self, handler, lease, job):
        try:
            result = handler(Context(self._queue, lease, job))
        except LeaseLost:
            return
        except Exception as error:
            self._queue.fail(lease, f"{type(error).__name__}: {error}")
        else:
            self._queue.complete(lease, result)
