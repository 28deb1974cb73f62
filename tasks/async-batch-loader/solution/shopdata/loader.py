import asyncio
import time

from .cache import ABSENT, MISS, Cache
from .dispatch import Dispatcher, Waiter
from .errors import Busy, NotFound
from .options import Options


class Loader:
    def __init__(self, fetch, options=None, clock=time.monotonic):
        options = options or Options()
        self._cache = Cache(options.cache_size, options.ttl, clock)
        self._dispatcher = Dispatcher(fetch, options, self._answered, self._failed)

    async def load(self, key):
        value = self._cache.get(key)
        if value is MISS:
            waiter = Waiter()
            waiter.join(self._dispatcher.request_for(key))
            try:
                value = await waiter
            finally:
                waiter.request.waiters.remove(waiter)
                if waiter.cancelled():
                    self._dispatcher.drop_if_unwanted(waiter.request)
        if value is ABSENT:
            raise NotFound(key)
        return value

    async def load_many(self, keys):
        """Return the values in the order of `keys`. Fails as soon as any one of them does."""
        tasks = [asyncio.create_task(self.load(key)) for key in keys]
        try:
            return list(await asyncio.gather(*tasks))
        finally:
            for task in tasks:
                task.cancel()

    def prime(self, key, value):
        self.invalidate(key)
        self._cache.put(key, value)

    def invalidate(self, key):
        self._dispatcher.current.pop(key, None)
        self._cache.drop(key)

    def invalidate_where(self, predicate):
        """Invalidate every key for which predicate(key) is true."""
        for key in [*self._cache.keys(), *self._dispatcher.current]:
            if predicate(key):
                self.invalidate(key)

    def clear(self):
        self._dispatcher.current.clear()
        self._cache.clear()

    def _answered(self, batch, answers):
        for request in batch:
            value = answers.get(request.key, ABSENT)
            if self._dispatcher.finish(request):
                self._cache.put(request.key, value)
            for waiter in request.waiters:
                if not waiter.done():
                    waiter.set_result(value)

    def _failed(self, batch, error):
        again = []
        for request in batch:
            self._dispatcher.finish(request)
            for waiter in [waiter for waiter in request.waiters if not waiter.done()]:
                waiter.refusals += 1
                if not isinstance(error, Busy) or waiter.refusals == 3:
                    waiter.set_exception(error)
                elif (value := self._cache.get(request.key)) is not MISS:
                    waiter.set_result(value)
                else:
                    waiter.join(self._dispatcher.request_for(request.key))
                    again.append(request.key)
        self._dispatcher.move_to_front(again)
