from copy import deepcopy

from .errors import SyncError
from .merge import merge
from .records import normalise

MAX_ROUNDS = 5


def sync(state, link):
    # The bases cannot be trusted until we know what became of the last push.
    _send_outbox(state, link)
    for _ in range(MAX_ROUNDS):
        _pull(state, link)
        if _push(state, link):
            return
    raise SyncError("the hub is too busy")


def _pull(state, link):
    while True:
        page = link.pull(state.cursor)
        if page["snapshot"]:
            live = {change["id"] for change in page["changes"]}
            for record_id in sorted(state.bases.keys() - live):
                _receive(state, record_id, page["cursor"], None)
        for change in page["changes"]:
            _receive(state, change["id"], change["rev"], change["fields"])
        state.cursor = page["cursor"]
        if not page["more"]:
            return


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
        for record_id in state.unsent()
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
