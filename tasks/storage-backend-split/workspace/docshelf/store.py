from collections import defaultdict

from .cache import ReadCache
from .collection import Collection
from .events import Events
from .validation import require_name


class Store:
    def __init__(self):
        self._cache = ReadCache()
        self._events = Events()
        self._db = defaultdict(dict)
        self._collections = {}

    def collection(self, name):
        require_name(name)
        if name not in self._collections:
            self._collections[name] = Collection(name, self._db, self._cache, self._events)
        return self._collections[name]

    def collection_names(self):
        """The collections that have ever held a document, sorted."""
        return sorted(self._db["sequences"])

    def subscribe(self, listener):
        self._events.subscribe(listener)
