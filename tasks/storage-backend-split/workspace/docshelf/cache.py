from collections import OrderedDict
from copy import deepcopy


class ReadCache:
    def __init__(self, capacity=256):
        self._capacity = capacity
        self._documents = OrderedDict()

    def fetch(self, key, load):
        if key not in self._documents:
            self._documents[key] = load()
            if len(self._documents) > self._capacity:
                self._documents.popitem(last=False)
        self._documents.move_to_end(key)
        return deepcopy(self._documents[key])

    def discard(self, key):
        self._documents.pop(key, None)

    def clear(self):
        self._documents.clear()
