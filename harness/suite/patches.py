"""Reading a task's patch."""

import codecs
from pathlib import Path


def read_patch(path: Path) -> bytes:
    """As git wrote it, before Windows or an editor saved it. It stays bytes: its files may be in any encoding."""
    data = path.read_bytes()
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # from PowerShell's `>`
        data = data.decode("utf-16", errors="replace").encode()
    data = data.removeprefix(codecs.BOM_UTF8)
    # git ends its own lines with LF, even in a patch to a CRLF file. If none does, all were converted.
    if data.count(b"\n") == data.count(b"\r\n"):
        data = data.replace(b"\r\n", b"\n")
    return data if data.endswith(b"\n") else data + b"\n"
