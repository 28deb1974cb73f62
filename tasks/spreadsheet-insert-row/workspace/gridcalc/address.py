import re
from typing import NamedTuple

MAX_ROW = 5000
MAX_COLUMN = 702
CORNER = re.compile(r"(\$?)([A-Za-z]{1,2})(\$?)([0-9]+)")


def column_number(letters):
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


def column_letters(number):
    letters = ""
    while number:
        number, rest = divmod(number - 1, 26)
        letters = chr(ord("A") + rest) + letters
    return letters


class Position(NamedTuple):
    row: int
    column: int

    @classmethod
    def parse(cls, text):
        match = CORNER.fullmatch(text)
        if not match or not 1 <= int(match[4]) <= MAX_ROW:
            raise ValueError(f"not a cell: {text}")
        return cls(int(match[4]), column_number(match[2]))

    def __str__(self):
        return f"{column_letters(self.column)}{self.row}"


class Area(NamedTuple):
    """A rectangle of cells. `sheet` is in lower case, or None for the formula's own sheet."""

    sheet: str | None
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, text):
        prefix, _, cells = text.rpartition("!")
        corners = [Position.parse(part) for part in cells.split(":")]
        rows, columns = [corner.row for corner in corners], [corner.column for corner in corners]
        return cls(prefix.strip("'").lower() or None, min(rows), min(columns), max(rows), max(columns))

    def holds(self, position):
        return self.top <= position.row <= self.bottom and self.left <= position.column <= self.right
