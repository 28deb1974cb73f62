from copy import deepcopy

from .errors import SyncError
from .merge import merge
from .records import lineage, normalise, orphans

MAX_ROUNDS = 5


def sync(state, link):
    # The bases cannot be trusted until we know what became of the last push.
    # One that never arrived must not be applied now, so ask with a base revision that is always rejected.
    state.outbox = [{**operation, "base_rev": -1} for operation in state.outbox]
    _send_outbox(state, link)
    for _ in range(MAX_ROUNDS):
        _pull(state, link)
        if _push(state, link):
            return
    raise SyncError("the hub is too busy")


def _pull(state, link):
    # A record can come pages before its parent, so nothing is applied until the last page is here.
    cursor, changes, more = state.cursor, {}, True
    while more:
        page = link.pull(cursor)
        if page["snapshot"]:
            changes = dict.fromkeys(sorted(state.bases), (page["cursor"], None))
        changes.update({change["id"]: (change["rev"], change["fields"]) for change in page["changes"]})
        cursor, more = page["cursor"], page["more"]
    for record_id, (rev, fields) in changes.items():
        _receive(state, record_id, rev, fields)
    for record_id in orphans(state.records):
        if state.records.pop(record_id) != state.base_fields(record_id):
            state.conflicts.append([record_id, None])
    state.cursor = cursor


def _receive(state, record_id, rev, remote):
    base, local = state.base_fields(record_id), state.records.get(record_id)
    if remote is None:
        state.records.pop(record_id, None)
        if local is not None and local != base:
            state.conflicts.append([record_id, None])
    elif local is None:
        if base is None:
            state.records[record_id] = normalise(remote)
    else:
        state.records[record_id], conflicts = merge(base or {}, local, remote)
        state.conflicts += [[record_id, name] for name in conflicts]
    state.set_base(record_id, rev, remote)


def _push(state, link):
    """Send everything unsent, and return whether all of it was accepted."""
    state.outbox = [
        {
            "op": state.next_operation_id(),
            "id": record_id,
            "base_rev": state.base_rev(record_id),
            "fields": deepcopy(state.records.get(record_id)),
        }
        for record_id in sorted(state.unsent(), key=lambda record_id: len(lineage(state.records, record_id)))
    ]
    return _send_outbox(state, link)


def _send_outbox(state, link):
    operations = state.outbox
    if not operations:
        return True
    revisions = link.push(operations)
    for operation, rev in zip(operations, revisions):
        if rev is not None:
            state.set_base(operation["id"], rev, operation["fields"])
    state.outbox = []
    return None not in revisions
