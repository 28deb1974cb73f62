"""The rows of a table in JSONL, or in one JSON list."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

import orjson

from harness.errors import UsageError
from harness.importers.columns import COLUMNS, Rows, column_name
from harness.text import lines_of


def json_rows(path: Path, text: str) -> tuple[set[str], Rows]:
    """The columns that its first rows have, and every row."""

    def objects() -> Iterator[tuple[int, object]]:
        number, line = 0, text
        try:
            if text.lstrip().startswith("["):
                yield from enumerate(orjson.loads(text), 1)
                return
            for number, line in enumerate(lines_of(text), 1):
                if line.strip():
                    yield number, orjson.loads(line)
        except ValueError as error:
            if line.lstrip().startswith(("#", "//", "/*")):
                raise UsageError(f"{path}: line {number} is a comment, which JSON does not allow. Remove it.") from None
            where = f"line {number}" if number else "the file"
            raise UsageError(f"{path}: {where} is not JSON ({error}). Write one object on each line.") from None

    def rows() -> Rows:
        for number, row in objects():
            if not isinstance(row, dict):
                raise UsageError(f"{path}: line {number} is not a JSON object. Write one object on each line.")
            named = {column_of(key): value for key, value in row.items()}
            try:
                yield number, [_cell(named.get(name)) for name in COLUMNS]
            except RecursionError:
                raise UsageError(f"{path}: line {number} is nested too deeply. Give plain values.") from None

    column_of = cache(column_name)
    return {column_name(key) for _, row in islice(objects(), 1000) if isinstance(row, dict) for key in row}, rows()


def _cell(value: object) -> str:
    # An exponent marks a number as one that no decimal mark or separator can make ambiguous.
    if type(value) is float and "e" not in repr(value) and not value.is_integer():
        return f"{value!r}e0"
    return "" if value is None else str(value)
