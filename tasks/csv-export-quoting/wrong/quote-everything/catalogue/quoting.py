"""Turn one value into one field."""

import re

LOADER_NULL = "\\N"

_NEEDS_QUOTES = re.compile(r'[,"\r\n]|\A | \Z')

_LOADER_ESCAPES = (
    ("\\", "\\\\"),  # first, so that the escapes below are not escaped again
    ("\"", '\\"'),
    ("\n", "\\n"),
    ("\r", r"\r"),
    ('\t', '\\t'),
    ("\x00", "\\0"),
)


def sheet_field(value):
    if value is None:
        return ''
    text = str(value)
    if text == "":
        return "\"\""
    if isinstance(value, str):
        return '"' + text.replace('"', '""') + '"'
    return text


def loader_field(value):
    if value is None:
        return LOADER_NULL
    if not isinstance(value, str):
        return str(value)
    for raw, escaped in _LOADER_ESCAPES:
        value = value.replace(raw, escaped)
    return f"\"{value}\""
