"""HTTP chunked framing.

A chunk is a size in hex, optionally `;extension`, CRLF, that many bytes, CRLF. A chunk of size 0 ends the body, and
whatever follows its size line is ignored.
"""

import re

from .errors import Malformed
from .state import Stage

SIZE = re.compile(rb"([0-9a-fA-F]+)(;.*)?")


class Dechunker(Stage):
    saved = ("buffer", "remaining", "done")

    def __init__(self):
        self.buffer = b""
        self.remaining = 0
        self.done = False

    def feed(self, data):
        self.buffer += data
        out = []
        while self.buffer and not self.done:
            if self.remaining:
                piece = self.buffer[: self.remaining]
                out.append(piece)
                self.remaining -= len(piece)
                self.buffer = self.buffer[len(piece) :]
                if not self.remaining:
                    if not b"\r\n".startswith(self.buffer[:2]):
                        raise Malformed("chunk is longer than its size")
                    self.buffer = self.buffer[2:]
                continue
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
        return b"".join(out)

    def finish(self):
        if not self.done:
            raise Malformed("the last chunk is missing")
