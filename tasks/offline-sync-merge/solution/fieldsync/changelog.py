class ChangeLog:
    """The latest version of each record. Revisions count up across all records; a tombstone's fields are None."""

    def __init__(self):
        self.head = 0
        self.horizon = 0  # the highest revision that has been purged
        self._latest = {}

    def get(self, record_id):
        return self._latest.get(record_id)

    def append(self, record_id, fields):
        self.head += 1
        self._latest[record_id] = {"id": record_id, "rev": self.head, "fields": fields}
        return self.head

    def since(self, cursor):
        changes = [change for change in self._latest.values() if change["rev"] > cursor]
        return sorted(changes, key=lambda change: change["rev"])

    def live(self):
        return [change for change in self.since(0) if change["fields"] is not None]

    def purge(self):
        for change in list(self._latest.values()):
            if change["fields"] is None:
                self.horizon = max(self.horizon, change["rev"])
                del self._latest[change["id"]]
