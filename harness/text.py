"""Handling for text that came from a model, a server or a task, and so may be anything."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

MAX_JSON_DEPTH = 32
MIN_SECRET_CHARS = 8  # shorter keys are placeholders such as "ollama", and masking them would garble ordinary words
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def well_formed(text: str) -> str:
    """Join surrogate pairs that came in two pieces and replace lone halves, which UTF-8 cannot hold."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def printable(text: str) -> str:
    """Spell out control characters, so that they cannot steer a terminal or break a document."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def clip(text: str, limit: int) -> str:
    """Keep the start and the end, where the command and its verdict are."""
    if len(text) <= limit:
        return text
    return f"{text[: limit - limit // 2]}\n[{len(text) - limit} characters left out]\n{text[len(text) - limit // 2 :]}"


def excerpt(text: str, limit: int = 300) -> str:
    """The start of a text, on one line."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[:limit] + "..."


def redact(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        if len(secret) >= MIN_SECRET_CHARS:
            text = text.replace(secret, "[redacted]")
    return text


def parse_json(text: str) -> Any:
    """Strict JSON that can safely be walked and sent on. Raises ValueError with the reason."""
    value = orjson.loads(text)
    level = [value]
    for _ in range(MAX_JSON_DEPTH):
        nests = [item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list)]
        if not (level := [child for nest in nests for child in nest]):
            return value
    raise ValueError(f"nested more than {MAX_JSON_DEPTH} levels deep")


def lines_of(text: str) -> Iterator[str]:
    """Split on line feeds alone, as editors and tracebacks count lines. Each keeps its ending."""
    return (found[0] for found in re.finditer(r"[^\n]*\n|[^\n]+", text))
