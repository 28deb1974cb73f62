import os

from .errors import Corrupt, Incomplete
from .formats import DECODERS
from .model import Place

MAGIC = b"SHLF"
HEADER_SIZE = 5


def header(version):
    return MAGIC + bytes([version])


def append(path, data):
    with open(path, "ab") as file:
        file.write(data)


def replace(path, data):
    temporary = path.with_suffix(".tmp")
    temporary.write_bytes(data)
    os.replace(temporary, path)


def find(directory):
    return [Segment(directory, number) for number in sorted(int(p.stem) for p in directory.glob("*.seg"))]


class Segment:
    def __init__(self, directory, number):
        self.id = number
        self.path = directory / f"{number:06}.seg"

    @property
    def size(self):
        return self.path.stat().st_size

    @property
    def version(self):
        with open(self.path, "rb") as file:
            head = file.read(HEADER_SIZE)
        if len(head) < HEADER_SIZE or head[:4] != MAGIC or head[4] not in DECODERS:
            raise Corrupt(f"{self.path.name}: bad header")
        return head[4]

    def scan(self, sealed=True):
        """Returns [(change, place)] and the offset at which the complete records end."""
        decode, data = DECODERS[self.version], self.path.read_bytes()
        found, offset = [], HEADER_SIZE
        while offset < len(data):
            try:
                changes, end = decode(data, offset)
            except Incomplete:
                if sealed:
                    raise Corrupt(f"{self.path.name}: cut short") from None
                break
            found.extend((c, Place(self.id, offset, end - offset, c.value is None, c.expires_at)) for c in changes)
            offset = end
        return found, offset

    def raw(self, place):
        with open(self.path, "rb") as file:
            file.seek(place.offset)
            return file.read(place.size)

    def read(self, key, place):
        try:
            changes, _ = DECODERS[self.version](self.raw(place), 0)
        except Incomplete:
            raise Corrupt(f"{self.path.name}: cut short") from None
        return next(change.value for change in reversed(changes) if change.key == key)
