"""Server-sent events, framed on bytes: a read may end anywhere, even inside a character."""

MAX_HEAD_BYTES = 4_000_000


class EventFramer:
    def __init__(self) -> None:
        self._partial: list[bytes] = []
        self._data: list[bytes] = []
        self._name = b""
        self._after_cr = False
        self._stray = bytearray()
        self._is_stream = False

    def feed(self, chunk: bytes) -> list[tuple[bytes, bytes]]:
        """The name and data of each event that this chunk completes."""
        events: list[tuple[bytes, bytes]] = []
        if not chunk:
            return events
        start = 1 if self._after_cr and chunk.startswith(b"\n") else 0  # a CRLF that was split between two reads
        self._after_cr = chunk.endswith(b"\r")
        # On bytes, unlike on text, splitlines() knows only CR, LF and CRLF.
        lines = chunk[start:].splitlines()
        rest = lines.pop() if lines and not chunk.endswith((b"\n", b"\r")) else None
        if lines and self._partial:
            lines[0] = b"".join((*self._partial, lines[0]))
            self._partial = []
        if rest:
            self._partial.append(rest)
        for line in lines:
            if not self._is_stream:
                line = line.removeprefix(b"\xef\xbb\xbf")
            if line.startswith(b"data:"):
                self._is_stream = True
                self._data.append(line[5:])
            elif not line:
                if self._data:
                    events.append((self._name, b"\n".join(self._data)))
                self._name, self._data = b"", []
            elif line.startswith(b"event:"):
                self._name = line[6:].strip()
            elif not line.startswith((b":", b"id:", b"retry:")) and len(self._stray) < MAX_HEAD_BYTES:
                self._stray += line + b"\n"
        return events

    def flush(self) -> list[tuple[bytes, bytes]]:
        """A last event that no blank line closed, then whatever was not an event at all, named "body"."""
        events = self.feed(b"\n") + self.feed(b"\n\n")
        if self._stray.strip() and (not self._is_stream or self._stray.lstrip().startswith((b"{", b"["))):
            events.append((b"body", bytes(self._stray)))
        return events
