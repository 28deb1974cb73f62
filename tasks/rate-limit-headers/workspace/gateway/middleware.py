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
        if not self.limiter.allow(client_key(environ)):
            start_response("429 Too Many Requests", [("Content-Type", "text/plain")])
            return [b"rate limit exceeded\n"]
        return self.app(environ, start_response)
