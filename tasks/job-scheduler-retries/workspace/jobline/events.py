from dataclasses import dataclass


@dataclass(frozen=True)
class Event:
    time: float
    job_id: int
    kind: str
    worker_id: str | None = None

    def __str__(self):
        return f"t={self.time:<4g}{self.kind:<11}{self.worker_id or ''}".rstrip()


class EventLog:
    """What happened to each job. Usage is billed from the `succeeded` events."""

    def __init__(self):
        self._events = []

    def record(self, time, job_id, kind, worker_id=None):
        self._events.append(Event(time, job_id, kind, worker_id))

    def for_job(self, job_id):
        return [event for event in self._events if event.job_id == job_id]
