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
        return self._db.get("indexes", self._collection) or []

    def create(self, field, documents):
        if field not in self.fields:
            for document in documents:
                self._add(field, document)
            self._db.write("indexes", self._collection, [*self.fields, field])

    def replace(self, old, new):
        """Move the entries from one version of a document to the next. Either may be None."""
        for field in self.fields:
            if key := self._key(field, old):
                self._db.write(self._table(field), key, None)
            self._add(field, new)

    def _add(self, field, document):
        if key := self._key(field, document):
            if self._db.get(self._table(field), key) is not None:
                raise DuplicateKey(f"{self._collection}.{field} = {key}")
            self._db.write(self._table(field), key, document["_id"])

    def _table(self, field):
        return f"index/{self._collection}/{field}"

    @staticmethod
    def _key(field, document):
        value = lookup(document, field)
        return None if value is None else json.dumps(value, sort_keys=True)
