"""Splitting a log line into its fields."""

import re

CLOSERS = {"[": "]"}
QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')
ESCAPE = re.compile(r'\\(["\\])')


class MalformedLine(Exception):
    """The line does not fit the access log format."""


def split_fields(line):
    """Return the fields of a line, without their quotes or brackets."""
    fields = []
    pos = 0
    while pos < len(line):
        char = line[pos]
        if char == " ":
            pos += 1
        elif char == '"':
            match = QUOTED.match(line, pos)
            if not match:
                raise MalformedLine(f"unclosed {char} at column {pos + 1}")
            fields.append(ESCAPE.sub(r"\1", match[1]))
            pos = match.end()
        elif char in CLOSERS:
            end = line.find(CLOSERS[char], pos + 1)
            if end == -1:
                raise MalformedLine(f"unclosed {char} at column {pos + 1}")
            fields.append(line[pos + 1 : end])
            pos = end + 1
        else:
            end = line.find(" ", pos)
            if end == -1:
                end = len(line)
            fields.append(line[pos:end])
            pos = end
    return fields
