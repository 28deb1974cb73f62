from .headers import Headers


class Transport:
    def __init__(self, origin, defaults):
        self._origin = origin
        self.defaults = Headers(defaults)

    def send(self, request):
        outgoing = request.copy()
        for name, value in self.defaults:
            if name not in request.headers:
                outgoing.headers.add(name, value)
        return self._origin(outgoing)
