import asyncio
import time

from .cache import ABSENT, MISS, Cache
from .dispatch import Dispatcher, Request
from .errors import NotFound
from .options import Options


class Loader:
    def __init__(self, fetch, options=None, clock=time.monotonic):
        options = options or Options()
        self._cache = Cache(options.cache_size, options.ttl, clock)
        self._dispatcher = Dispatcher(fetch, options, self._answered, self._failed)
        self._pending = {}

    async def load(self, key):
        value = self._cache.get(key)
        if value is MISS:
            request = self._pending.get(key)
            if request is None:
                request = self._pending[key] = Request(key)
                self._dispatcher.submit(request)
            value = await request.future
        if value is ABSENT:
            raise NotFound(key)
        return value

    async def load_many(self, keys):
        """Return the values in the order of `keys`. Fails as soon as any one of them does."""
        return list(await asyncio.gather(*(self.load(key) for key in keys)))

    def prime(self, key, value):
        self._cache.put(key, value)

    def invalidate(self, key):
        self._cache.drop(key)

    def invalidate_where(self, predicate):
        """Invalidate every key for which predicate(key) is true."""
        for key in self._cache.keys():
            if predicate(key):
                self._cache.drop(key)

    def clear(self):
        self._cache.clear()

    def _answered(self, batch, answers):
        for request in batch:
            value = answers.get(request.key, ABSENT)
            self._pending.pop(request.key, None)
            self._cache.put(request.key, value)
            if not request.future.done():
                request.future.set_result(value)

    def _failed(self, batch, error):
        for request in batch:
            self._pending.pop(request.key, None)
            if not request.future.done():
                request.future.set_exception(error)
