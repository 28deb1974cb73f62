from dataclasses import dataclass

WAITING = "waiting"
PENDING = "pending"
RUNNING = "running"
SUCCEEDED = "succeeded"
DEAD = "dead"
CANCELLED = "cancelled"

FINAL = (SUCCEEDED, CANCELLED)


@dataclass
class Job:
    id: int
    name: str
    payload: object
    group: str | None
    max_attempts: int
    state: str = WAITING
    attempts: int = 0
    worker_id: str | None = None
    result: object = None
    error: str | None = None


@dataclass(frozen=True)
class Lease:
    """What a worker holds. It is copied between processes, so it is plain data."""

    id: int
    job_id: int
    worker_id: str
    attempt: int
