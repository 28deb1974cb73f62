class _Download:
    def __init__(self):
        self.listeners = {}
        self.stop = None


class Shared:
    """One download per URL at a time."""

    def __init__(self, inner):
        self._inner = inner
        self._running = {}

    def get(self, url, callback):
        download = self._running.get(url)
        if download is None:
            download = self._running[url] = _Download()
            download.stop = self._inner.get(url, lambda error, data: self._finished(url, error, data))
        token = object()
        download.listeners[token] = callback

        def cancel():
            download.listeners.pop(token, None)
            if not download.listeners and self._running.get(url) is download:
                del self._running[url]
                download.stop()

        return cancel

    def _finished(self, url, error, data):
        listeners = self._running.pop(url).listeners
        while listeners:
            listeners.pop(next(iter(listeners)))(error, data)
