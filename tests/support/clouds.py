"""Settings for each cloud, and Bedrock's wire format."""

import base64
import json
import struct
import zlib

from tests.support.server import Answer

KEY = "dummy-key-0123456789"
AWS_KEYS = {
    "AWS_ACCESS_KEY_ID": "AKIDEXAMPLE",
    "AWS_SECRET_ACCESS_KEY": "dummy/secret+0123456789",
    "AWS_SESSION_TOKEN": "dummy-session-0123456789",
}
AZURE = {"provider": "azure"}
BEDROCK = {"provider": "bedrock", "region": "us-east-1"}
VERTEX = {"provider": "vertex", "project": "p", "region": "global"}


def frame(payload, **headers):
    """One message of AWS's event stream. `event_type` gives the header `:event-type`."""
    head = b""
    for name, value in headers.items():
        name, value = f":{name.replace('_', '-')}".encode(), value.encode()
        head += bytes([len(name)]) + name + struct.pack(">BH", 7, len(value)) + value
    prelude = struct.pack(">II", 16 + len(head) + len(payload), len(head))
    message = prelude + struct.pack(">I", zlib.crc32(prelude)) + head + payload
    return message + struct.pack(">I", zlib.crc32(message))


def frames(parts):
    """Server-sent events as Bedrock wraps them. Pauses stay where they are."""
    wrapped = []
    for part in parts:
        if not isinstance(part, bytes):
            wrapped.append(part)
            continue
        for line in part.splitlines():
            if line.startswith(b"data: "):
                payload = json.dumps({"bytes": base64.b64encode(line[6:]).decode(), "p": "abcdefgh"}).encode()
                wrapped.append(frame(payload, event_type="chunk", message_type="event"))
    return wrapped


def event_stream(parts):
    return Answer(parts, headers={"Content-Type": "application/vnd.amazon.eventstream"})
