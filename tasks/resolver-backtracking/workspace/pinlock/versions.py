"""Versions: dotted numbers with an optional a, b or rc suffix."""

import re
from dataclasses import dataclass, field

from .errors import InvalidVersion

_PATTERN = re.compile(r"(\d+(?:\.\d+)*)(?:(a|b|rc)(\d+))?")
_STAGES = {"a": 0, "b": 1, "rc": 2, None: 3}


@dataclass(frozen=True, order=True)
class Version:
    numbers: tuple
    stage: int
    serial: int
    text: str = field(compare=False)

    @classmethod
    def parse(cls, text):
        match = _PATTERN.fullmatch(text.strip())
        if not match:
            raise InvalidVersion(text)
        numbers = [int(part) for part in match[1].split(".")]
        while len(numbers) > 1 and numbers[-1] == 0:
            numbers.pop()
        return cls(tuple(numbers), _STAGES[match[2]], int(match[3] or 0), match[0])

    @property
    def is_prerelease(self):
        return self.stage != _STAGES[None]

    def __str__(self):
        return self.text
