from .errors import Transient

PAUSES = (1, 5)


class Retrying:
    def __init__(self, inner, timer):
        self._inner = inner
        self._timer = timer

    def get(self, url, callback):
        pauses = list(PAUSES)
        stop = None

        def attempt():
            nonlocal stop
            stop = self._inner.get(url, finished)

        def finished(error, data):
            nonlocal stop
            if isinstance(error, Transient) and pauses:
                stop = self._timer(pauses.pop(0), attempt)
            else:
                callback(error, data)

        attempt()
        return lambda: stop()
