"""Runs, as folded from journal records."""

from dataclasses import dataclass, field

ACTIVE = ("running", "waiting")
UNFINISHED = (*ACTIVE, "rolling_back", "stuck")


@dataclass
class Run:
    id: str
    workflow: str
    input: dict
    resource: str | None
    status: str = "running"
    error: str | None = None
    waiting_for: str | None = None
    approved: list = field(default_factory=list)
    results: dict = field(default_factory=dict)  # by unit
    failures: dict = field(default_factory=dict)  # by unit: the message of each failed attempt
    unsettled: dict = field(default_factory=dict)  # by unit: how many attempts have no recorded outcome
    outcome: str | None = None  # the status to end with once rolled back
    undone: list = field(default_factory=list)
    undo_failures: int = 0  # of the compensation in hand
    shares: dict = field(default_factory=dict)  # by unit: the thing it names

    def claims(self):
        """The thing that each unit has a claim on."""
        return {
            unit: thing
            for unit, thing in self.shares.items()
            if (unit in self.results or self.unsettled.get(unit)) and unit not in self.undone
        }


def apply(runs, record):
    kind = record["type"]
    if kind == "snapshot":
        runs[record["run"]] = Run(id=record["run"], **record["state"])
        return
    if kind == "created":
        runs[record["run"]] = Run(record["run"], record["workflow"], record["input"], record["resource"])
        return
    run = runs[record["run"]]
    if kind == "attempting":
        if record.get("thing") is not None:
            run.shares[record["unit"]] = record["thing"]
        run.unsettled[record["unit"]] = run.unsettled.get(record["unit"], 0) + 1
    elif kind == "succeeded":
        run.unsettled.pop(record["unit"], None)
        run.results[record["unit"]] = record["result"]
        run.failures.pop(record["unit"], None)
    elif kind == "errored":
        run.unsettled[record["unit"]] -= 1
        run.failures.setdefault(record["unit"], []).append(record["error"])
    elif kind == "paused":
        run.status, run.waiting_for = "waiting", record["step"]
    elif kind == "approved":
        run.approved.append(run.waiting_for)
        run.status, run.waiting_for = "running", None
    elif kind == "aborted":
        run.status, run.outcome, run.error, run.waiting_for = "rolling_back", record["outcome"], record["error"], None
    elif kind == "undone":
        run.undone.append(record["unit"])
        run.undo_failures = 0
    elif kind == "undo_errored":
        run.undo_failures += 1
    elif kind == "stuck":
        run.status = "stuck"
    elif kind == "unstuck":
        run.status, run.undo_failures = "rolling_back", 0
    elif kind == "ended":
        run.status, run.error, run.waiting_for = record["status"], record["error"], None
