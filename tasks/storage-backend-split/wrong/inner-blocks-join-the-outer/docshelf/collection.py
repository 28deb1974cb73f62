from functools import wraps

from .errors import BadRequest, NotFound
from .events import Change
from .history import History
from .indexes import UniqueIndexes
from .patch import patched
from .query import matches
from .validation import clean_document


def _atomic(method):
    @wraps(method)
    def wrapper(self, *args, **kwargs):
        with self._db.transaction():
            return method(self, *args, **kwargs)

    return wrapper


class Collection:
    def __init__(self, name, db, cache):
        self.name = name
        self._db = db
        self._table = f"docs/{name}"
        self._cache = cache
        self._indexes = UniqueIndexes(db, name)
        self._history = History(db, name)

    # Reading

    def get(self, doc_id):
        return self._cache.fetch((self.name, doc_id), lambda: self._load(doc_id))

    def find(self, query=None):
        documents = sorted((value for _, value in self._db.scan(self._table)), key=lambda value: value["_id"])
        return [document for document in documents if matches(document, query or {})]

    def count(self, query=None):
        return len(self.find(query))

    def history(self, doc_id):
        return self._history.versions(doc_id)

    def indexes(self):
        return list(self._indexes.fields)

    # Writing

    @_atomic
    def create_unique_index(self, field, deferred=False):
        self._indexes.create(field, self.find(), deferred)

    @_atomic
    def insert(self, document):
        document = clean_document(document)
        if "_id" in document:
            raise BadRequest("_id is assigned by the store")
        doc_id = (self._db.get("sequences", self.name) or 0) + 1
        self._db.write("sequences", self.name, doc_id)
        self._write("insert", doc_id, None, {"_id": doc_id, **document})
        return doc_id

    @_atomic
    def insert_many(self, documents):
        return [self.insert(document) for document in documents]

    @_atomic
    def update(self, doc_id, patch):
        old = self.get(doc_id)
        self._write("update", doc_id, old, clean_document(patched(old, patch)))

    @_atomic
    def update_many(self, query, patch):
        documents = self.find(query)
        for document in documents:
            self.update(document["_id"], patch)
        return len(documents)

    @_atomic
    def delete(self, doc_id):
        self._write("delete", doc_id, self.get(doc_id), None)

    def _load(self, doc_id):
        document = self._db.get(self._table, repr(doc_id))
        if document is None:
            raise NotFound(f"{self.name}/{doc_id}")
        return document

    def _write(self, kind, doc_id, old, new):
        self._indexes.replace(old, new)
        if old is not None:
            self._history.record(old)
        self._db.write(self._table, repr(doc_id), new)
        self._cache.discard((self.name, doc_id))
        self._db.announce(Change(kind, self.name, doc_id))
