"""Runs, as folded from journal records."""

from dataclasses import dataclass, field

ACTIVE = ("running", "waiting")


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


def apply(runs, record):
    kind = record["type"]
    if kind == "snapshot":
        runs[record["run"]] = Run(id=record["run"], **record["state"])
        return
    if kind == "created":
        runs[record["run"]] = Run(record["run"], record["workflow"], record["input"], record["resource"])
        return
    run = runs[record["run"]]
    if kind == "succeeded":
        run.results[record["unit"]] = record["result"]
        run.failures.pop(record["unit"], None)
    elif kind == "errored":
        run.failures.setdefault(record["unit"], []).append(record["error"])
    elif kind == "paused":
        run.status, run.waiting_for = "waiting", record["step"]
    elif kind == "approved":
        run.approved.append(run.waiting_for)
        run.status, run.waiting_for = "running", None
    elif kind == "ended":
        run.status, run.error, run.waiting_for = record["status"], record["error"], None
