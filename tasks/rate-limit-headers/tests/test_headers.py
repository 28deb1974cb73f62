from gateway.limiter import FixedWindow
from gateway.middleware import RateLimitMiddleware
from gateway.testing import get

NAMES = ("ratelimit-limit", "ratelimit-remaining", "ratelimit-reset")


def build(headers=None, status="200 OK", **options):
    now = [1000.0]

    def app(environ, start_response):
        start_response(status, [] if headers is None else headers)
        yield b"body"

    return RateLimitMiddleware(app, FixedWindow(2, 60, clock=lambda: now[0], **options)), now


def values(response, name):
    return [v for n, v in response.headers if n.lower() == name]


def standing(response):
    return [v for name in NAMES for v in values(response, name)]


def test_counts_down_and_starts_again():
    app, now = build()
    assert standing(get(app)) == ["2", "1", "60"]
    now[0] += 10.75
    last = get(app)
    assert (last.status, last.body, standing(last)) == (200, b"body", ["2", "0", "50"])
    assert values(last, "retry-after") == []
    now[0] = 1060.0
    assert standing(get(app)) == ["2", "1", "60"]


def test_refusal():
    app, now = build()
    for _ in range(3):
        get(app)
    now[0] += 59.75
    response = get(app)
    assert (response.status, response.body) == (429, b"rate limit exceeded\n")
    assert standing(response) == ["2", "0", "1"]
    assert values(response, "retry-after") == ["1"]
    assert values(response, "content-type") == ["text/plain"]


def test_clients_have_their_own_limit_and_window():
    app, now = build(overrides={"partner": 50})
    get(app)
    now[0] += 20
    assert standing(get(app, key="partner")) == ["50", "49", "60"]
    assert standing(get(app)) == ["2", "0", "40"]


def test_replaces_only_our_headers():
    kept = [("Set-Cookie", "a=1"), ("RateLimit-Policy", "9;w=1"), ("Set-Cookie", "b=2"), ("Retry-After", "300")]
    headers = [("ratelimit-limit", "9"), *kept, ("RATELIMIT-RESET", "9"), ("RateLimit-Remaining", "9")]
    before = list(headers)
    response = get(build(headers, "503 Service Unavailable")[0])
    assert (response.status, standing(response)) == (503, ["2", "1", "60"])
    assert [h for h in response.headers if h[0].lower() not in NAMES] == kept
    assert headers == before


def test_exempt_path():
    app, _ = build([("ratelimit-limit", "9")])
    assert get(app, "/health").headers == [("ratelimit-limit", "9")]
    assert standing(get(app)) == ["2", "1", "60"]


def test_allow_is_still_a_bool():
    limiter = FixedWindow(1, 60, clock=lambda: 0)
    assert limiter.allow("job") is True
    assert limiter.allow("job") is False
