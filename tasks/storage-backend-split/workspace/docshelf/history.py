from copy import deepcopy


class History:
    def __init__(self, db, collection):
        self._db = db
        self._table = f"history/{collection}"

    def record(self, document):
        self._db[self._table].setdefault(document["_id"], []).append(document)

    def versions(self, doc_id):
        return deepcopy(self._db[self._table].get(doc_id, []))
