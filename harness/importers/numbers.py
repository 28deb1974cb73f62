"""Numbers as spreadsheets write them. The decimal mark is worked out from the whole file, never guessed from a cell."""

import re
from pathlib import Path

from harness.errors import UsageError
from harness.importers.cells import is_unknown, plain
from harness.importers.trial import MAX_AMOUNT
from harness.text import excerpt

_CURRENCY_AND_SPACES = re.compile(r"^(us)?\$|(\$|usd)$|[\s'\u2019]")
_THOUSANDS = {".": ",", ",": "."}
"""For each decimal mark, the mark that groups digits."""
_NUMBER = {
    mark: re.compile(
        rf"\+?(\d+[{mark}]?\d*|[{mark}]\d+)(e[-+]?\d+)?"  # 1200.5, .5, 1e3
        rf"|[1-9]\d{{0,2}}([{group}]\d\d)*([{group}]\d{{3}})+([{mark}]\d*)?"  # 1,200.5, and India's 1,20,000
    )
    for mark, group in _THOUSANDS.items()
}


def find_decimal_mark(path: Path, cells: set[str], separator: str = ",") -> str | None:
    """The mark that some cell can only be read with. None if no cell settles it."""
    if not any("," in cell for cell in cells):
        # Where the decimal mark is a comma, spreadsheets separate with semicolons or tabs, and 1.200 is 1200.
        pointed = [cell for cell in cells if "." in cell] if separator in ";\t" else []
        if not pointed or any(list(_readings(cell)) == ["."] for cell in pointed):
            return "."
    examples: dict[str, str] = {}
    for cell in sorted(cells):
        marks = list(_readings(cell))
        if len(marks) == 1:
            examples.setdefault(marks[0], cell)
    if len(examples) > 1:
        raise UsageError(f"{path}: has both {examples['.']!r} and {examples[',']!r}. Use one decimal mark throughout.")
    return next(iter(examples), None)


def read_number(cell: str, column: str, mark: str | None) -> float | None:
    if mark == ".":  # most cells are plain, and float() alone is much quicker
        try:
            value = float(cell)
            if 0 <= value < MAX_AMOUNT and "_" not in cell:
                return value
        except ValueError:
            pass
    if is_unknown(cell):
        return None
    readings = _readings(cell)
    values = {value for its_mark, value in readings.items() if mark in (None, its_mark)}
    if len(values) > 1:
        raise ValueError(
            f"`{column}` is {cell!r}, which may be {readings['.']:g} or {readings[',']:g}. Say which with --decimal."
        )
    if not values or max(values) >= MAX_AMOUNT:
        raise ValueError(f"`{column}` is {excerpt(cell, 40)!r}. Write a number of 0 or more, with no unit.")
    return values.pop()


def _readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark with which it is a number."""
    text = _CURRENCY_AND_SPACES.sub("", plain(cell).lower())
    return {
        mark: float(text.replace(group, "").replace(",", "."))
        for mark, group in _THOUSANDS.items()
        if _NUMBER[mark].fullmatch(text)
    }
