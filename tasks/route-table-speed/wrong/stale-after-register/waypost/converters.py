import re
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Converter:
    """`parse` may raise ValueError to turn a value down. A spanning converter sees its segments joined by "/"."""

    regex: str
    parse: Callable = str
    spans: bool = False

    def convert(self, text):
        if not re.fullmatch(self.regex, text):
            raise ValueError(text)
        return self.parse(text)


class Converters:
    def __init__(self):
        self.version = 0
        self._by_name = {
            "str": Converter(r".+"),
            "int": Converter(r"[0-9]+", int),
            "slug": Converter(r"[a-z0-9-]+"),
            "path": Converter(r".*", spans=True),
        }

    def register(self, name, converter):
        self._by_name[name] = converter

    def __getitem__(self, name):
        return self._by_name[name]
