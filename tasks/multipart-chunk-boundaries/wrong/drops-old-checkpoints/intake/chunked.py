"""HTTP chunked framing.

A chunk is a size in hex, optionally `;extension`, CRLF, that many bytes, CRLF. A chunk of size 0 ends the body, and
whatever follows its size line is ignored.
"""

import re

from .errors import Malformed
from .state import Stage

SIZE = re.compile(rb"([0-9a-fA-F]+)(;.*)?")


class Dechunker(Stage):
    saved = ("buffer", "remaining", "done", "after_data")

    def __init__(self):
        self.buffer = b""
        self.remaining = 0
        self.done = False
        self.after_data = False

    def feed(self, data):
        self.buffer += data
        while self.buffer and not self.done:
            if self.remaining:
                piece = self.buffer[: self.remaining]
                yield piece
                self.remaining -= len(piece)
                self.buffer = self.buffer[len(piece) :]
                self.after_data = not self.remaining
                continue
            if self.after_data:
                if len(self.buffer) < 2:
                    break
                if not self.buffer.startswith(b"\r\n"):
                    raise Malformed("chunk is longer than its size")
                self.buffer, self.after_data = self.buffer[2:], False
            line, found, rest = self.buffer.partition(b"\r\n")
            if not found:
                break
            match = SIZE.fullmatch(line)
            if not match:
                raise Malformed("bad chunk size")
            self.buffer = rest
            self.remaining = int(match[1], 16)
            self.done = self.remaining == 0
        if self.done:
            self.buffer = b""

    def finish(self):
        if not self.done:
            raise Malformed("the last chunk is missing")
