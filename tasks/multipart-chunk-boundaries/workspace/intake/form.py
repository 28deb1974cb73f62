from dataclasses import dataclass, field
from typing import NamedTuple


class StoredFile(NamedTuple):
    name: str
    filename: str
    key: int
    size: int
    crc: int


@dataclass
class Form:
    fields: list = field(default_factory=list)
    files: list = field(default_factory=list)

    def count(self):
        return len(self.fields) + len(self.files)
