from gateway.limiter import FixedWindow
from gateway.middleware import RateLimitMiddleware
from gateway.testing import get


def hello(environ, start_response):
    start_response("200 OK", [("Content-Type", "text/plain")])
    return [b"hello"]


def test_third_request_is_refused():
    app = RateLimitMiddleware(hello, FixedWindow(2, 60, clock=lambda: 0))
    assert [get(app).status for _ in range(3)] == [200, 200, 429]
    assert get(app, "/health").status == 200
    assert get(app, key="key-2").status == 200
