"""Shrinks the journal to one record a run."""

_ALWAYS = ("workflow", "input", "resource", "status", "error")
_TO_RESUME = ("waiting_for", "approved", "results", "failures")


def snapshots(runs, drop_finished):
    records = []
    for run in runs.values():
        resumable = run.status in ("running", "waiting")
        if resumable or not drop_finished:
            names = _ALWAYS + _TO_RESUME if resumable else _ALWAYS
            records.append({"type": "snapshot", "run": run.id, "state": {name: getattr(run, name) for name in names}})
    return records
