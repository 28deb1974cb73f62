"""Splits a multipart body into parts.

A delimiter is CRLF, `--`, the boundary (1 to 70 characters), `--` if it is the closing one, up to 16 spaces or tabs,
and CRLF. The first delimiter of the request may lack its leading CRLF and the closing one may be ended by the end of
the request instead of CRLF. Anything else that looks similar is content. Bytes before the first delimiter and after
the closing one are ignored. A part is a header block, CRLF CRLF, and content.
"""

import re

from .errors import Malformed, TooLarge
from .headers import parse_headers
from .state import Stage


class Parser(Stage):
    """Produces the events ("begin", PartInfo), ("data", bytes) and ("end", None)."""

    saved = ("buffer", "mode", "primed")

    def __init__(self, boundary, limits):
        self.marker = b"--" + boundary.encode("ascii")
        self.delimiter = re.compile(rb"\r\n" + re.escape(self.marker) + rb"(--)?[ \t]{0,16}\r\n")
        self.closing = re.compile(rb"\r\n" + re.escape(self.marker) + rb"--[ \t]{0,16}\Z")
        self.longest = len(self.marker) + 22
        self.primed = False
        self.limits = limits
        self.buffer = b""
        self.mode = "preamble"

    def feed(self, data):
        if self.mode == "preamble" and not self.primed:
            self.buffer, self.primed = b"\r\n" + self.buffer, True
        self.buffer += data
        while self.mode != "epilogue":
            if self.mode == "headers":
                block, found, rest = self.buffer.partition(b"\r\n\r\n")
                undecided = 0 if found else max(n for n in range(4) if block.endswith(b"\r\n\r"[:n]))
                if len(block) - undecided > self.limits.header_bytes:
                    raise TooLarge("part headers")
                if not found:
                    return
                self.buffer, self.mode = rest, "content"
                yield "begin", parse_headers(block)
            match = self.delimiter.search(self.buffer)
            end = match.start() if match else self._undecided_from()
            if self.mode == "content":
                yield "data", self.buffer[:end]
            if not match:
                self.buffer = self.buffer[end:]
                return
            if self.mode == "content":
                yield "end", None
            self.buffer = self.buffer[match.end() :]
            self.mode = "epilogue" if match[1] else "headers"
        self.buffer = b""

    def _undecided_from(self):
        """Where the bytes that may yet turn out to be a delimiter begin."""
        start = self.buffer.find(b"\r", max(0, len(self.buffer) - self.longest))
        return len(self.buffer) if start < 0 else start

    def finish(self):
        if self.mode != "headers" and self.closing.search(self.buffer):
            yield from self.feed(b"\r\n")
        if self.mode == "content":
            yield "data", self.buffer
        if self.mode != "epilogue":
            raise Malformed("the closing delimiter is missing")
