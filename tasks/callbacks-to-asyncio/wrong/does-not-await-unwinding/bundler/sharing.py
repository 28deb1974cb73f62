import asyncio

from .waiting import outlast


class _Download:
    def __init__(self, task):
        self.task = task
        self.users = 0


class Shared:
    """One download per URL at a time."""

    def __init__(self, inner):
        self._inner = inner
        self._running = {}

    async def get(self, url):
        download = self._running.get(url)
        if download is None or download.task.done():
            download = self._running[url] = _Download(asyncio.create_task(self._inner.get(url)))
        download.users += 1
        try:
            await asyncio.wait([download.task])
            return download.task.result()
        finally:
            download.users -= 1
            if not download.users:
                if self._running.get(url) is download:
                    del self._running[url]
                download.task.cancel()
