import re
from dataclasses import dataclass
from urllib.parse import unquote

PARAMETER = re.compile(r"([^{}]*)\{(\w+)(?::(\w+))?(\?)?\}([^{}]*)")


@dataclass(frozen=True)
class Literal:
    text: str


@dataclass(frozen=True)
class Parameter:
    name: str
    converter: str
    before: str
    after: str
    optional: bool


def parse(template):
    """The parts of a template, one per segment. The empty template has none, and matches a bare mount point."""
    if template and not template.startswith("/"):
        raise ValueError(f"template must start with a slash: {template!r}")
    parts = []
    for segment in template.split("/")[1:]:
        if found := PARAMETER.fullmatch(segment):
            before, name, converter, optional, after = found.groups()
            parts.append(Parameter(name, converter or "str", before, after, bool(optional)))
        elif "{" in segment or "}" in segment:
            raise ValueError(f"bad segment {segment!r}")
        else:
            parts.append(Literal(unquote(segment)))
    flags = [is_optional(part) for part in parts]
    if flags != sorted(flags):
        raise ValueError("optional parameters must come last")
    return tuple(parts)


def is_optional(part):
    return isinstance(part, Parameter) and part.optional
