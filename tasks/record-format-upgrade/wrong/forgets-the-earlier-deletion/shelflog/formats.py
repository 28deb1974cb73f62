"""Record encodings. A decoder takes (data, offset) and returns what it read and where that ended."""

import json
import struct
from zlib import crc32

from .errors import Corrupt, Incomplete
from .model import Change

CURRENT = 3


def encode(changes):
    body = bytearray()
    for change in changes:
        key = change.key.encode()
        kind = 0 if change.value is None else 1 if change.expires_at is None else 2
        body += bytes([kind, len(key)]) + key
        if kind == 2:
            body += struct.pack(">Q", change.expires_at)
        if kind:
            body += struct.pack(">I", len(change.value)) + change.value
    size = struct.pack(">I", len(body))
    return size + struct.pack(">II", crc32(size), crc32(body)) + body


def _decode_1(data, offset):
    end = data.find(b"\n", offset) + 1
    if not end:
        raise Incomplete
    try:
        key, value = json.loads(data[offset:end])
        return [Change(key, None if value is None else bytes.fromhex(value))], end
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
    return [Change(data[start : start + key_size].decode(), data[start + key_size : end] if kind else None)], end


def _decode_3(data, offset):
    at = offset + 12
    if at > len(data):
        raise Incomplete
    size, size_checksum, checksum = struct.unpack_from(">III", data, offset)
    if crc32(data[offset : offset + 4]) != size_checksum:
        raise Corrupt("wrong length checksum")
    end = at + size
    if end > len(data):
        raise Incomplete
    if crc32(data[at:end]) != checksum:
        raise Corrupt("wrong checksum")

    def take(count):
        nonlocal at
        at += count
        if at > end:
            raise Corrupt("malformed batch")
        return data[at - count : at]

    changes = []
    while at < end:
        kind, key_size = take(2)
        key = take(key_size).decode()
        expires_at = int.from_bytes(take(8)) if kind == 2 else None
        changes.append(Change(key, take(int.from_bytes(take(4))) if kind else None, expires_at))
    return changes, end


DECODERS = {1: _decode_1, 2: _decode_2, 3: _decode_3}
