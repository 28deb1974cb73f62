from .address import CORNER, MAX_COLUMN, MAX_ROW, column_letters, column_number
from .lexer import tokenize


def offset_formula(source, rows, columns):
    """The formula as it reads when copied that many rows down and columns right."""

    def move(match):
        pin_column, letters, pin_row, digits = match.groups()
        column = column_number(letters) + (0 if pin_column else columns)
        row = int(digits) + (0 if pin_row else rows)
        if not (1 <= row <= MAX_ROW and 1 <= column <= MAX_COLUMN):
            raise ValueError(f"{match[0]} would be copied off the sheet")
        return f"{pin_column}{column_letters(column)}{pin_row}{row}"

    pieces = []
    for kind, text in tokenize(source):
        if kind == "reference":
            prefix, mark, cells = text.rpartition("!")
            text = prefix + mark + CORNER.sub(move, cells)
        pieces.append(text)
    return "".join(pieces)
