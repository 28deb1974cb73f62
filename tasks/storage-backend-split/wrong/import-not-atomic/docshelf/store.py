from .backend import MemoryBackend
from .cache import ReadCache
from .collection import Collection
from .database import Database
from .events import Events
from .validation import require_name


class Store:
    def __init__(self, backend=None):
        self._cache = ReadCache()
        self._events = Events()
        self._db = Database(MemoryBackend() if backend is None else backend, self._cache, self._events)
        self._collections = {}

    def collection(self, name):
        require_name(name)
        if name not in self._collections:
            self._collections[name] = Collection(name, self._db, self._cache)
        return self._collections[name]

    def collection_names(self):
        """The collections that have ever held a document, sorted."""
        return sorted(name for name, _ in self._db.scan("sequences"))

    def transaction(self):
        return self._db.transaction()

    def subscribe(self, listener):
        self._events.subscribe(listener)
