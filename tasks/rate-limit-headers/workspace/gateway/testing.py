from collections import namedtuple

Response = namedtuple("Response", "status headers body")


def get(app, path="/", key="key-1"):
    """Call an app the way the server would."""
    started = []

    def start_response(status, headers):
        started.append((status, list(headers)))

    body = b"".join(app({"PATH_INFO": path, "HTTP_X_API_KEY": key}, start_response))
    [(status, headers)] = started
    return Response(int(status.split()[0]), headers, body)
