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

    saved = ("pending",)
    GROUPS = re.compile(rb"[A-Za-z0-9+/]*={0,2}")

    def __init__(self):
        self.pending = b""

    def feed(self, data):
        data = self.pending + b"".join(data.split())
        whole = len(data) - len(data) % 4
        data, self.pending = data[:whole], data[whole:]
        if not self.GROUPS.fullmatch(data):
            raise Malformed("bad base64")
        return base64.b64decode(data)

    def finish(self):
        if self.pending:
            raise Malformed("truncated base64")
        return b""


class QuotedPrintable(Stage):
    """`=XX` is a byte in hex and `=` CRLF is nothing. Any other `=` stands for itself, like all other bytes."""

    ESCAPE = re.compile(rb"=(?:([0-9A-Fa-f]{2})|\r\n)")

    def feed(self, data):
        return self.ESCAPE.sub(lambda match: binascii.unhexlify(match[1] or b""), data)

    def finish(self):
        return b""


DECODERS = {"binary": Identity, "8bit": Identity, "base64": Base64, "quoted-printable": QuotedPrintable}


def decoder_for(encoding):
    if encoding not in DECODERS:
        raise Malformed(f"unknown transfer encoding: {encoding}")
    return DECODERS[encoding]()
