from dataclasses import replace

from .dependencies import Dependencies
from .errors import InvalidState, UnknownJob
from .events import EventLog
from .leases import LeaseTable
from .limits import GroupLimits
from .models import CANCELLED, DEAD, FINAL, PENDING, RUNNING, SUCCEEDED, WAITING, Job
from .retry import Backoff
from .schedule import Schedule


class Queue:
    def __init__(self, clock, lease_seconds=30, backoff=None, group_limits=None):
        self._clock = clock
        self._backoff = backoff or Backoff()
        self._jobs = {}
        self._schedule = Schedule()
        self._leases = LeaseTable(lease_seconds)
        self._limits = GroupLimits(group_limits or {})
        self._dependencies = Dependencies()
        self._log = EventLog()

    # Producers and operators

    def enqueue(self, name, payload=None, *, group=None, max_attempts=3, after=()):
        now = self._reap()
        unmet = [parent for parent in dict.fromkeys(after) if self._job(parent).state != SUCCEEDED]
        job = Job(len(self._jobs) + 1, name, payload, group, max_attempts)
        self._jobs[job.id] = job
        if unmet:
            self._dependencies.add(job.id, unmet)
        else:
            self._make_pending(job, now)
        return job.id

    def cancel(self, job_id):
        now = self._reap()
        job = self._job(job_id)
        if job.state in FINAL:
            raise InvalidState(f"job {job_id} is {job.state}")
        if job.state == RUNNING:
            self._stop(job)
        self._schedule.remove(job_id)
        job.state = CANCELLED
        self._log.record(now, job_id, "cancelled")

    def revive(self, job_id):
        now = self._reap()
        job = self._job(job_id)
        if job.state != DEAD:
            raise InvalidState(f"job {job_id} is {job.state}")
        job.attempts = 0
        self._make_pending(job, now)
        self._log.record(now, job_id, "revived")

    def get(self, job_id):
        self._reap()
        return replace(self._job(job_id))

    def history(self, job_id):
        self._reap()
        return self._log.for_job(job_id)

    def next_due(self):
        """When the first pending job is due, or None if there is none. Idle workers sleep until then."""
        self._reap()
        return self._schedule.next_due()

    # Workers

    def claim(self, worker_id):
        now = self._reap()
        job_id = self._schedule.take(now, lambda candidate: self._limits.has_room(self._jobs[candidate].group))
        if job_id is None:
            return None
        job = self._jobs[job_id]
        job.state = RUNNING
        job.attempts += 1
        job.worker_id = worker_id
        self._limits.acquire(job.group)
        self._log.record(now, job_id, "claimed", worker_id)
        return self._leases.grant(job, worker_id, now)

    def heartbeat(self, lease):
        now = self._reap()
        return self._leases.is_live(lease) and self._leases.extend(lease.job_id, now)

    def complete(self, lease, result=None):
        now = self._reap()
        job = self._job(lease.job_id)
        if self._leases.is_live(lease):
            self._stop(job)
        elif self._leases.is_lapsed(lease) and job.state not in FINAL:
            # The expiry has already freed the group's slot, and may have scheduled a retry.
            self._schedule.remove(job.id)
        else:
            return False
        job.state = SUCCEEDED
        job.result = result
        job.error = None
        self._log.record(now, job.id, "succeeded", lease.worker_id)
        for job_id in self._dependencies.satisfy(job.id):
            if self._jobs[job_id].state == WAITING:
                self._make_pending(self._jobs[job_id], now)
        return True

    def fail(self, lease, error):
        now = self._reap()
        if not self._leases.is_live(lease):
            return False
        self._log.record(now, lease.job_id, "failed", lease.worker_id)
        self._retry(self._job(lease.job_id), error, now)
        return True

    # Internals

    def _job(self, job_id):
        try:
            return self._jobs[job_id]
        except KeyError:
            raise UnknownJob(job_id) from None

    def _make_pending(self, job, due):
        job.state = PENDING
        self._schedule.add(job.id, due)

    def _stop(self, job):
        self._leases.release(job.id)
        self._limits.release(job.group)

    def _retry(self, job, error, since):
        self._stop(job)
        job.error = error
        if job.attempts >= job.max_attempts:
            job.state = DEAD
            self._log.record(since, job.id, "dead")
        else:
            self._make_pending(job, since + self._backoff.delay(job.attempts))

    def _reap(self):
        """Deal with leases that have run out, and return the time."""
        now = self._clock.now()
        for deadline, lease in self._leases.overdue(now):
            self._leases.mark_lapsed(lease)
            self._log.record(deadline, lease.job_id, "expired", lease.worker_id)
            self._retry(self._jobs[lease.job_id], "lease expired", deadline)
        return now
