from dataclasses import dataclass

from .headers import Headers


@dataclass
class Request:
    method: str
    url: str
    headers: Headers = ()
    body: bytes = b""

    def __post_init__(self):
        self.method = self.method.upper()
        self.headers = Headers(self.headers)

    def copy(self):
        return Request(self.method, self.url, self.headers, self.body)


@dataclass
class Response:
    status: int
    headers: Headers = ()
    body: bytes = b""

    def __post_init__(self):
        self.headers = Headers(self.headers)

    def copy(self):
        return Response(self.status, self.headers, self.body)
