from .errors import SyncError
from .merge import merge
from .records import normalise

MAX_ROUNDS = 5


def sync(state, link):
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
            state.bases = {record_id: base for record_id, base in state.bases.items() if record_id in live}
        for change in page["changes"]:
            _receive(state, change["id"], change["rev"], change["fields"])
        state.cursor = page["cursor"]
        if not page["more"]:
            return


def _receive(state, record_id, rev, remote):
    base, local = state.base_fields(record_id), state.records.get(record_id)
    if not remote:
        if local == base:
            state.records.pop(record_id, None)
    elif local is None:
        state.records[record_id] = normalise(remote)
    else:
        state.records[record_id], conflicts = merge(base or {}, local, remote)
        state.conflicts += [[record_id, name] for name in conflicts]
    state.set_base(record_id, rev, remote)


def _push(state, link):
    """Send everything unsent, and return whether all of it was accepted."""
    operations = [
        {
            "op": state.next_operation_id(),
            "id": record_id,
            "base_rev": state.base_rev(record_id),
            "fields": state.records.get(record_id),
        }
        for record_id in state.unsent()
    ]
    if not operations:
        return True
    revisions = link.push(operations)
    for operation, rev in zip(operations, revisions):
        if rev is not None:
            state.set_base(operation["id"], rev, operation["fields"])
            state.cursor = max(state.cursor, rev)
    return None not in revisions
