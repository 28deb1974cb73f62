from copy import deepcopy

from .changelog import ChangeLog
from .records import PARENT, orphans


class Hub:
    def __init__(self, page_size=200):
        self._page_size = page_size
        self._log = ChangeLog()
        self._receipts = {}

    @property
    def revision(self):
        return self._log.head

    def records(self):
        return {change["id"]: deepcopy(change["fields"]) for change in self._log.live()}

    def purge(self):
        self._log.purge()

    def pull(self, cursor):
        """Return a page of the changes after `cursor`, or a whole snapshot, and the cursor to ask with next."""
        if cursor < self._log.horizon:
            return {"snapshot": True, "changes": self._log.live(), "cursor": self._log.head, "more": False}
        changes = self._log.since(cursor)
        page, more = changes[: self._page_size], len(changes) > self._page_size
        return {"snapshot": False, "changes": page, "cursor": page[-1]["rev"] if more else self._log.head, "more": more}

    def push(self, operations):
        """Apply each operation that is based on its record's latest revision (0 for a new record).

        Returns, for each one, the new revision or None if it was rejected. An operation id that has been seen before
        gets the same answer again and changes nothing.
        """
        for operation in operations:
            if operation["op"] not in self._receipts:
                self._receipts[operation["op"]] = self._apply(operation)
        return [self._receipts[operation["op"]] for operation in operations]

    def _apply(self, operation):
        latest = self._log.get(operation["id"])
        if (latest["rev"] if latest else 0) != operation["base_rev"]:
            return None
        fields = operation["fields"]
        if fields and PARENT in fields:
            parent = self._log.get(fields[PARENT])
            if parent is None or parent["fields"] is None:
                return None
        rev = self._log.append(operation["id"], fields)
        if fields is None:
            for orphan in orphans(self.records()):
                self._log.append(orphan, None)
        return rev
