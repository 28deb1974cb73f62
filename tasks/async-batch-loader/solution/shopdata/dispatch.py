import asyncio
from itertools import islice


class Waiter(asyncio.Future):
    """One caller's wait for one key. A refusal moves it to another request."""

    request = None
    refusals = 0

    def join(self, request):
        if self.request is not None:
            self.request.waiters.remove(self)
        self.request = request
        request.waiters.append(self)


class Request:
    """One key's trip to the backend."""

    def __init__(self, key):
        self.key = key
        self.waiters = []
        self.batch = None
        self.task = None

    @property
    def wanted(self):
        return any(not waiter.done() for waiter in self.waiters)


class Dispatcher:
    """Queues requests and sends them in batches, reporting each outcome to a callback."""

    def __init__(self, fetch, options, on_answers, on_error):
        self._fetch = fetch
        self._options = options
        self._on_answers = on_answers
        self._on_error = on_error
        self._queue = {}
        self._tasks = set()
        self.current = {}  # started requests that are still up to date
        self._scheduled = False

    def request_for(self, key):
        request = self.current.get(key) or self._queue.get(key)
        if request is None:
            request = self._queue[key] = Request(key)
            self._schedule()
        return request

    def move_to_front(self, keys):
        self._queue = {key: self._queue[key] for key in keys if key in self._queue} | self._queue

    def drop_if_unwanted(self, request):
        if request.batch is None:
            if not request.wanted and self._queue.get(request.key) is request:
                del self._queue[request.key]
        elif not request.task.cancelling() and not any(other.wanted for other in request.batch):
            for other in request.batch:
                self.finish(other)
            request.task.cancel()

    def finish(self, request):
        """Stop sharing the request, and return whether it was still up to date."""
        if self.current.get(request.key) is not request:
            return False
        del self.current[request.key]
        return True

    def _schedule(self):
        if not self._scheduled:
            self._scheduled = True
            asyncio.get_running_loop().call_soon(self._flush)

    def _flush(self):
        self._scheduled = False
        if self._queue and len(self._tasks) < self._options.max_fetches:
            task = asyncio.create_task(self._send())
            self._tasks.add(task)
            task.add_done_callback(self._ended)
            self._schedule()

    def _ended(self, task):
        self._tasks.discard(task)
        self._schedule()

    async def _send(self):
        # Keys stay queued until the very moment the fetch starts.
        self._queue = {key: request for key, request in self._queue.items() if request.wanted}
        keys = list(islice(self._queue, self._options.max_batch))
        batch = [self._queue.pop(key) for key in keys]
        if not batch:
            return
        for request in batch:
            request.batch, request.task = batch, asyncio.current_task()
            self.current[request.key] = request
        try:
            answers = await self._fetch([request.key for request in batch])
        except Exception as error:
            self._on_error(batch, error)
        else:
            self._on_answers(batch, answers)
        finally:
            for request in batch:
                self.finish(request)
                for waiter in request.waiters:
                    waiter.cancel()
