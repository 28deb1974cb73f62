"""Record encodings. A decoder takes (data, offset) and returns what it read and where that ended."""

import json
import struct
from zlib import crc32

from .errors import Corrupt, Incomplete
from .model import Change

CURRENT = 2


def _encode_1(change):
    return json.dumps([change.key, None if change.value is None else change.value.hex()]).encode() + b"\n"


def _encode_2(change):
    key, value = change.key.encode(), change.value or b""
    rest = struct.pack(">BBI", change.value is not None, len(key), len(value)) + key + value
    return struct.pack(">I", crc32(rest)) + rest


def _decode_1(data, offset):
    end = data.find(b"\n", offset) + 1
    if not end:
        raise Incomplete
    try:
        key, value = json.loads(data[offset:end])
        return Change(key, None if value is None else bytes.fromhex(value)), end
    except (ValueError, TypeError) as exc:
        raise Corrupt("unreadable line") from exc


def _decode_2(data, offset):
    start = offset + 10
    if start > len(data):
        raise Incomplete
    checksum, kind, key_size, value_size = struct.unpack_from(">IBBI", data, offset)
    end = start + key_size + value_size
    if end > len(data):
        raise Incomplete
    if crc32(data[offset + 4 : end]) != checksum:
        raise Corrupt("wrong checksum")
    return Change(data[start : start + key_size].decode(), data[start + key_size : end] if kind else None), end


ENCODERS = {1: _encode_1, 2: _encode_2}
DECODERS = {1: _decode_1, 2: _decode_2}
