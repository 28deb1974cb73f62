import re
from collections import namedtuple

from .errors import TemplateSyntaxError

Token = namedtuple("Token", "kind text line")

_OPEN = re.compile(r"\{[{%#]")
_KINDS = {"{{": ("output", "}}"), "{%": ("tag", "%}"), "{#": ("comment", "#}")}


def tokenize(source):
    position, line = 0, 1
    while match := _OPEN.search(source, position):
        if match.start() > position:
            yield Token("text", source[position : match.start()], line)
            line += source.count("\n", position, match.start())
        kind, closer = _KINDS[match.group()]
        end = source.find(closer, match.end())
        if end < 0:
            raise TemplateSyntaxError(f"missing {closer}", line=line)
        if kind != "comment":
            yield Token(kind, source[match.end() : end].strip(), line)
        position = end + 2
        if kind == "tag" and source.startswith("\n", position):
            position += 1
        line += source.count("\n", match.start(), position)
    if position < len(source):
        yield Token("text", source[position:], line)
