from copy import deepcopy

from .context import epoch


class Cache:
    def __init__(self):
        self._values = {}
        self._epoch = None

    def get(self, key, compute):
        self._sync()
        if key not in self._values:
            value = compute()
            self._sync()
            self._values[key] = value
        return deepcopy(self._values[key])

    def forget(self, *keys):
        for key in keys:
            self._values.pop(key, None)

    def _sync(self):
        if self._epoch != epoch():
            self._values.clear()
            self._epoch = epoch()
