"""Manifest lines are `name url`, with a trailing `?` field for optional entries."""

from .errors import BadManifest
from .model import Entry


def parse(lines):
    for number, line in enumerate(lines, 1):
        fields = line.split()
        if not fields or fields[0].startswith("#"):
            continue
        if len(fields) < 2 or fields[2:] not in ([], ["?"]):
            raise BadManifest(f"line {number}")
        yield Entry(fields[0], fields[1], optional=len(fields) == 3)
