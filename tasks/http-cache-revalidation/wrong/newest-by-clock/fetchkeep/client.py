from collections import Counter

from . import policy, snapshot
from .clock import SystemClock
from .entry import Entry
from .messages import Request
from .stats import Stats
from .store import Store
from .transport import Transport

WRITES = {"POST", "PUT", "PATCH", "DELETE"}


class Client:
    def __init__(self, origin, clock=None, max_bytes=1 << 24, default_headers=()):
        self._transport = Transport(origin, default_headers)
        self._clock = clock or SystemClock()
        self._store = Store(max_bytes)
        self._purges = Counter()
        self.stats = Stats()

    @property
    def default_headers(self):
        return self._transport.defaults

    @property
    def size(self):
        return self._store.size

    def get(self, url, headers=()):
        return self.send(Request("GET", url, headers))

    def send(self, request):
        request = self._transport.prepare(request)
        if request.method == "GET" and not policy.bypasses(request):
            return self._cached(request)
        response = self._transport.send(request)
        if request.method == "GET":
            self.stats.bypassed += 1
        elif request.method in WRITES and response.status < 400:
            self.purge(request.url)
        return response

    def purge(self, url):
        self._purges[url] += 1
        self._store.drop(url)

    def dump(self):
        return snapshot.dump(self._store)

    def load(self, text):
        snapshot.load(self._store, text)

    def _cached(self, request):
        url = request.url
        entry = max(self._store.matching(request), key=lambda e: e.received, default=None)
        if entry and entry.fresh_for(request, self._clock.now()):
            self.stats.hits += 1
            self._store.touch(entry)
            return entry.serve(self._clock.now())
        purges = self._purges[url]
        conditions = policy.conditions(entry.response) if entry else []
        response = self._transport.send(request, conditions)
        if conditions and response.status == 304:
            self.stats.revalidated += 1
            response = entry.refreshed(response)
        else:
            self.stats.misses += 1
        if response.status == 200 and purges == self._purges[url]:
            for old in self._store.matching(request):
                self._store.remove(old)
            if policy.storable(response):
                selecting = {name: request.headers.get(name) for name in policy.vary(response)}
                serial = self._store.next_serial(url)
                self._store.put(Entry(url, response.copy(), self._clock.now(), selecting, serial))
        return response
