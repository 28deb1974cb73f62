"""A scripted HTTP server on the loopback address, so that the real SDKs and parsers run."""

import contextlib
import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DROP = object()


@dataclass
class Answer:
    """`parts` holds bytes to send, seconds to pause, or DROP to break the connection."""

    parts: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def refuses(status, message="no", headers=None, **error):
    return Answer([json.dumps({"error": {"message": message, **error}}).encode()], status, headers or {})


class Server(ThreadingHTTPServer):
    """Gives its answers in order, and then the last one again. A function is called with the request's body."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, answers, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.bodies = []
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.answers, self.requests, self.headers, self.paths, self.clients = list(answers), [], [], [], []
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_address[1]}/v1"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        pass  # a client that hangs up is part of many tests


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        server, data = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        body = json.loads(data) if data.startswith(b"{") else data  # a sign-in posts a form
        answer = server.answers[min(len(server.requests), len(server.answers) - 1)]
        server.requests.append(body)
        server.bodies.append(data)
        server.headers.append({name.lower(): value for name, value in self.headers.items()})
        server.paths.append(self.path)
        server.clients.append(self.client_address)
        answer = answer(body) if callable(answer) else answer
        answer = answer if isinstance(answer, Answer) else Answer(answer)
        self.send_response(answer.status)
        kind = "text/event-stream" if answer.status == 200 else "application/json"
        for name, value in {"Content-Type": kind, "Transfer-Encoding": "chunked", **answer.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        with contextlib.suppress(OSError):
            for part in answer.parts:
                if part is DROP:
                    self.close_connection = True
                    return
                if not isinstance(part, bytes):
                    time.sleep(part)
                elif part:
                    self.wfile.write(b"%x\r\n%s\r\n" % (len(part), part))
            self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *args):
        pass
