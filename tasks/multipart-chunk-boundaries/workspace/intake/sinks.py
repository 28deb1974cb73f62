"""Where decoded content ends up."""

import zlib

from .errors import TooLarge
from .state import Stage


class FieldSink(Stage):
    """A part without a filename.

    The content is UTF-8, with U+FFFD for what is invalid (Python's "replace"). One byte order mark at the very start
    is dropped. CRLF and a lone CR both become LF.
    """

    saved = ("text",)

    def __init__(self, limits):
        self.limits = limits
        self.text = ""

    def write(self, data):
        text = data.decode("utf-8", "replace").removeprefix("\ufeff")
        self.text += text.replace("\r\n", "\n").replace("\r", "\n")
        if len(self.text) > self.limits.field_chars:
            raise TooLarge("field")

    def close(self):
        return self.text


class FileSink(Stage):
    """A part with a filename. The content is stored byte for byte."""

    saved = ("key", "size", "crc")

    def __init__(self, store, key=None):
        self.store = store
        self.key = key
        self.size = 0
        self.crc = 0

    def write(self, data):
        self.store.append(self.key, data)
        self.size += len(data)
        self.crc = zlib.crc32(data, self.crc)

    def close(self):
        return self.key, self.size, self.crc
