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

    saved = ("buffer", "mode")

    def __init__(self, boundary, limits):
        self.marker = b"--" + boundary.encode("ascii")
        self.delimiter = re.compile(rb"(?:\A|\r\n)" + re.escape(self.marker) + rb"(--)?[ \t]{0,16}(?:\r\n|\Z)")
        self.limits = limits
        self.buffer = b""
        self.mode = "preamble"

    def feed(self, data):
        self.buffer += data
        while self.mode != "epilogue":
            if self.mode == "headers":
                block, found, rest = self.buffer.partition(b"\r\n\r\n")
                if len(block) > self.limits.header_bytes:
                    raise TooLarge("part headers")
                if not found:
                    return
                self.buffer, self.mode = rest, "content"
                yield "begin", parse_headers(block)
            match = self.delimiter.search(self.buffer)
            end = match.start() if match else max(0, len(self.buffer) - len(self.marker) - 22)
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

    def finish(self):
        if self.mode != "epilogue":
            raise Malformed("the closing delimiter is missing")
