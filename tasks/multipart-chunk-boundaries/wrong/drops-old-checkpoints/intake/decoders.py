"""Content-Transfer-Encoding."""

import base64
import binascii
import re

from .errors import Malformed
from .state import Stage


class Identity(Stage):
    def feed(self, data):
        return data

    def finish(self):
        return b""


class Base64(Stage):
    """Groups of four characters. White space is ignored anywhere. Only the last group may be padded."""

    saved = ("pending", "padded")
    GROUPS = re.compile(rb"(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?")

    def __init__(self):
        self.pending = b""
        self.padded = False

    def feed(self, data):
        data = self.pending + b"".join(data.split())
        # What precedes a bad group is passed on first, so that errors come in the order of the request.
        if len(self.pending) >= 4:
            raise Malformed("bad base64")
        whole = 0 if self.padded else self.GROUPS.match(data).end()
        data, self.pending = data[:whole], data[whole:]
        self.padded = self.padded or data.endswith(b"=")
        return base64.b64decode(data)

    def finish(self):
        if self.pending:
            raise Malformed("truncated base64")
        return b""


class QuotedPrintable(Stage):
    """`=XX` is a byte in hex and `=` CRLF is nothing. Any other `=` stands for itself, like all other bytes."""

    ESCAPE = re.compile(rb"=(?:([0-9A-Fa-f]{2})|\r\n)")
    UNFINISHED = re.compile(rb"=[0-9A-Fa-f\r]?\Z")
    saved = ("pending",)

    def __init__(self):
        self.pending = b""

    def feed(self, data):
        data = self.pending + data
        tail = self.UNFINISHED.search(data)
        data, self.pending = (data[: tail.start()], tail[0]) if tail else (data, b"")
        return self.ESCAPE.sub(lambda match: binascii.unhexlify(match[1] or b""), data)

    def finish(self):
        return self.pending


DECODERS = {"binary": Identity, "8bit": Identity, "base64": Base64, "quoted-printable": QuotedPrintable}


def decoder_for(encoding):
    if encoding not in DECODERS:
        raise Malformed(f"unknown transfer encoding: {encoding}")
    return DECODERS[encoding]()
