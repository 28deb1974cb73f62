import itertools

from .models import Lease


class LeaseTable:
    """The lease on each running job, and its deadline."""

    def __init__(self, seconds):
        self._seconds = seconds
        self._ids = itertools.count(1)
        self._leases = {}
        self._deadlines = {}

    def grant(self, job, worker_id, now):
        lease = Lease(next(self._ids), job.id, worker_id, job.attempts)
        self._leases[job.id] = lease
        self._deadlines[job.id] = now + self._seconds
        return lease

    def extend(self, job_id, now):
        if job_id not in self._leases:
            return False
        self._deadlines[job_id] = now + self._seconds
        return True

    def release(self, job_id):
        self._leases.pop(job_id, None)
        self._deadlines.pop(job_id, None)

    def overdue(self, now):
        """(deadline, lease) for each lease that has run out, oldest first."""
        due = [(deadline, self._leases[job_id]) for job_id, deadline in self._deadlines.items() if deadline <= now]
        return sorted(due, key=lambda pair: (pair[0], pair[1].id))
