def client_key(environ):
    return environ.get("HTTP_X_API_KEY") or environ.get("REMOTE_ADDR", "anonymous")


class RateLimitMiddleware:
    def __init__(self, app, limiter, exempt=("/health",)):
        self.app = app
        self.limiter = limiter
        self.exempt = frozenset(exempt)

    def __call__(self, environ, start_response):
        if environ.get("PATH_INFO") in self.exempt:
            return self.app(environ, start_response)
        decision = self.limiter.hit(client_key(environ))
        ours = [
            ("RateLimit-Limit", str(decision.limit)),
            ("RateLimit-Remaining", str(decision.remaining)),
            ("RateLimit-Reset", str(decision.reset)),
        ]
        names = {name.lower() for name, _ in ours}

        def start(status, headers):
            return start_response(status, list(dict(headers + ours).items()))

        if not decision.allowed:
            start("429 Too Many Requests", [("Content-Type", "text/plain"), ("Retry-After", str(decision.reset))])
            return [b"rate limit exceeded\n"]
        return self.app(environ, start)
