"""Bedrock's binary frames, each of which wraps one event of Anthropic's Messages."""

import struct
from base64 import b64decode
from collections.abc import Iterator

import orjson
from botocore.eventstream import EventStreamBuffer, ParserError

from harness.endpoints.errors import EndpointError, decoded


class EventStreamFramer:
    def __init__(self) -> None:
        self._frames = EventStreamBuffer()

    def feed(self, chunk: bytes) -> Iterator[tuple[bytes, bytes]]:
        """The name and data of each event that this chunk completes."""
        self._frames.add_data(chunk)
        try:
            for frame in self._frames:
                if frame.headers.get(":message-type") in ("exception", "error"):
                    yield b"error", _error(frame.headers, frame.payload)
                elif frame.headers.get(":event-type") == "chunk":
                    yield b"", b64decode(orjson.loads(frame.payload)["bytes"])
        except (ParserError, struct.error, LookupError, TypeError, ValueError) as error:
            raise EndpointError("malformed", f"a frame of the event stream is damaged ({error})") from None

    def flush(self) -> list[tuple[bytes, bytes]]:
        """Half a frame says nothing."""
        return []


def _error(headers: dict[str, str], payload: bytes) -> bytes:
    said = decoded(payload)
    fields = said if isinstance(said, dict) else {"message": headers.get(":error-message") or said}
    return orjson.dumps({"error": {**fields, "type": headers.get(":exception-type") or headers.get(":error-code")}})
