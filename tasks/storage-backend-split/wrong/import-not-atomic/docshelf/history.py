class History:
    def __init__(self, db, collection):
        self._db = db
        self._table = f"history/{collection}"

    def record(self, document):
        self._db.write(self._table, str(document["_id"]), [*self.versions(document["_id"]), document])

    def versions(self, doc_id):
        return self._db.get(self._table, repr(doc_id)) or []
