"""Logs of one JSON object a line, read as a stream."""

import json
from collections.abc import Iterator
from io import BufferedIOBase
from itertools import chain, islice

import orjson

from harness.usage.ledger import Ledger
from harness.usage.readers.claude_code import ClaudeCodeReader
from harness.usage.readers.codex import CodexReader
from harness.usage.readers.fields import BAD_ROW, Row
from harness.usage.readers.pi import PiReader

MAX_LINE_BYTES = 32 * 2**20
ROWS_TO_RECOGNISE = 200


def parse_row(text: bytes | str) -> Row | None:
    try:
        row = orjson.loads(text)
    except ValueError:
        try:
            row = json.loads(text)  # JavaScript writes half of a surrogate pair where it cuts a string
        except (ValueError, RecursionError):
            return None
    return row if isinstance(row, dict) else None


def read_lines(file: BufferedIOBase, ledger: Ledger) -> bool:
    """Whether it is the log of a known agent."""
    rows, torn = _rows(file), 0
    for first in islice(rows, ROWS_TO_RECOGNISE):
        if first is None:
            torn += 1
        elif kind := next((one for one in (CodexReader, ClaudeCodeReader, PiReader) if one.recognises(first)), None):
            ledger.skipped.torn_lines += torn
            _feed(kind(ledger), chain([first], rows), ledger)
            return True
    return False


def _feed(reader: ClaudeCodeReader | CodexReader | PiReader, rows: Iterator[Row | None], ledger: Ledger) -> None:
    try:
        for row in rows:
            if row is None:
                ledger.skipped.torn_lines += 1
                continue
            try:
                is_known = reader.read(row)
            except BAD_ROW:
                is_known = False
            if not is_known:
                ledger.skipped.unknown_rows += 1
    finally:
        reader.close()


def _rows(file: BufferedIOBase) -> Iterator[Row | None]:
    """None for a line that is torn, or too long to hold."""
    while line := file.readline(MAX_LINE_BYTES):
        if len(line) == MAX_LINE_BYTES:
            while line and not line.endswith(b"\n"):
                line = file.readline(2**20)
            yield None
        elif not line.isspace():
            yield parse_row(line)
