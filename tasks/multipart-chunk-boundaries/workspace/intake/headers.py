"""The header block of a part: UTF-8 lines of `Name: value`, of which Content-Disposition is required."""

import re
from dataclasses import dataclass

from .errors import Malformed

PARAMETER = re.compile(r';\s*(\w+)="([^"]*)"')


@dataclass(frozen=True)
class PartInfo:
    name: str
    filename: str | None
    encoding: str


def parse_headers(block):
    try:
        lines = block.decode("utf-8").split("\r\n")
    except UnicodeDecodeError:
        raise Malformed("headers are not UTF-8") from None
    headers = {}
    for line in lines:
        name, colon, value = line.partition(":")
        if not colon:
            raise Malformed(f"bad header line: {line!r}")
        headers[name.strip().lower()] = value.strip()
    parameters = dict(PARAMETER.findall(headers.get("content-disposition", "")))
    if "name" not in parameters:
        raise Malformed("part has no name")
    encoding = headers.get("content-transfer-encoding", "binary").lower()
    return PartInfo(parameters["name"], parameters.get("filename"), encoding)
