import asyncio
from itertools import islice


class Request:
    """One key's trip to the backend."""

    def __init__(self, key):
        self.key = key
        self.future = asyncio.get_running_loop().create_future()


class Dispatcher:
    """Queues requests and sends them in batches, reporting each outcome to a callback."""

    def __init__(self, fetch, options, on_answers, on_error):
        self._fetch = fetch
        self._options = options
        self._on_answers = on_answers
        self._on_error = on_error
        self._queue = {}
        self._tasks = set()
        self._running = 0
        self._scheduled = False

    def submit(self, request):
        self._queue[request.key] = request
        self._schedule()

    def _schedule(self):
        if not self._scheduled:
            self._scheduled = True
            asyncio.get_running_loop().call_soon(self._flush)

    def _flush(self):
        self._scheduled = False
        while self._queue and self._running < self._options.max_fetches:
            keys = list(islice(self._queue, self._options.max_batch))
            batch = [self._queue.pop(key) for key in keys]
            self._running += 1
            task = asyncio.create_task(self._send(batch))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _send(self, batch):
        try:
            answers = await self._fetch([request.key for request in batch])
        except Exception as error:
            self._on_error(batch, error)
        else:
            self._on_answers(batch, answers)
        finally:
            self._running -= 1
            self._schedule()
