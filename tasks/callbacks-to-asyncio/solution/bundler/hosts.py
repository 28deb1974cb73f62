import asyncio
from collections import defaultdict
from urllib.parse import urlsplit


class HostGate:
    """The client, behind the per-host limit."""

    def __init__(self, client, per_host):
        self._client = client
        self._places = defaultdict(lambda: asyncio.Semaphore(per_host))

    async def get(self, url):
        async with self._places[urlsplit(url).hostname]:
            return await self._client.get(url)
