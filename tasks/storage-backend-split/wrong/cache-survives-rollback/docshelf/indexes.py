import json

from .errors import DuplicateKey
from .query import lookup


class UniqueIndexes:
    """One collection's unique indexes. Each maps a field's values to document ids."""

    def __init__(self, db, collection):
        self._db = db
        self._collection = collection

    @property
    def fields(self):
        """Field -> whether its index is deferred, oldest first."""
        return dict(self._db.get("indexes", self._collection) or [])

    def create(self, field, documents, deferred):
        if field not in self.fields:
            for document in documents:
                self._add(field, document, deferred)
            self._db.write("indexes", self._collection, [*map(list, self.fields.items()), [field, deferred]])

    def replace(self, old, new):
        """Move the entries from one version of a document to the next. Either may be None."""
        for field, deferred in self.fields.items():
            if key := self._key(field, old):
                others = [doc_id for doc_id in self._holders(field, key) if doc_id != old["_id"]]
                self._db.write(self._table(field), key, others or None)
            self._add(field, new, deferred)

    def _add(self, field, document, deferred):
        if key := self._key(field, document):
            self._db.write(self._table(field), key, [*self._holders(field, key), document["_id"]])
            if deferred:
                self._db.before_commit(lambda: self._check(field, key))
            else:
                self._check(field, key)

    def _holders(self, field, key):
        return self._db.get(self._table(field), key) or []

    def _check(self, field, key):
        if len(self._holders(field, key)) > 1:
            raise DuplicateKey(f"{self._collection}.{field} = {key}")

    def _table(self, field):
        return f"index/{self._collection}/{field}"

    @staticmethod
    def _key(field, document):
        value = lookup(document, field)
        return None if value is None else json.dumps(value, sort_keys=True)
