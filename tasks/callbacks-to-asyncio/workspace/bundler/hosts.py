from collections import defaultdict, deque
from urllib.parse import urlsplit


class HostGate:
    """The client, behind the per-host limit."""

    def __init__(self, client, per_host):
        self._client = client
        self._per_host = per_host
        self._open = defaultdict(int)
        self._queues = defaultdict(deque)

    def get(self, url, callback):
        host = urlsplit(url).hostname
        stop = None

        def start():
            nonlocal stop
            stop = self._client.get(url, finished)

        def finished(error, data):
            self._release(host)
            callback(error, data)

        def cancel():
            if stop is None:
                self._queues[host].remove(start)
            else:
                stop()
                self._release(host)

        self._queues[host].append(start)
        self._admit(host)
        return cancel

    def _release(self, host):
        self._open[host] -= 1
        self._admit(host)

    def _admit(self, host):
        queue = self._queues[host]
        while queue and self._open[host] < self._per_host:
            self._open[host] += 1
            queue.popleft()()
