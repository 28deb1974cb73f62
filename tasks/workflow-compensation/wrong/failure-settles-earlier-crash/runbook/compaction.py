"""Shrinks the journal to one record a run."""

from .state import UNFINISHED

_ALWAYS = ("workflow", "input", "resource", "status", "error")
_TO_RESUME = ("waiting_for", "approved", "results", "failures")
_TO_RESUME += ("unsettled", "outcome", "undone", "undo_failures", "shares")


def snapshots(runs, kept, drop_finished):
    records = [{"type": "kept", "things": sorted(kept)}] if kept else []
    for run in runs.values():
        resumable = run.status in UNFINISHED
        if resumable or not drop_finished:
            names = _ALWAYS + _TO_RESUME if resumable else _ALWAYS
            records.append({"type": "snapshot", "run": run.id, "state": {name: getattr(run, name) for name in names}})
    return records
