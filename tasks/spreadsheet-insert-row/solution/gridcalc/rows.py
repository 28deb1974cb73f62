from typing import NamedTuple

from .address import CORNER, MAX_ROW, Area
from .errors import Error
from .lexer import replace_references


class RowShift(NamedTuple):
    """Rows inserted (delta > 0) or deleted (delta < 0) at a row of a sheet."""

    sheet: str
    at: int
    delta: int

    def span(self, top, bottom):
        """Where rows top..bottom end up, or None if none is left."""
        if top >= self.at:
            top = max(top + self.delta, self.at)
        if bottom >= self.at:
            bottom = min(max(bottom + self.delta, self.at - 1), MAX_ROW)
        return (top, bottom) if top <= bottom else None

    def area(self, area):
        if area.sheet != self.sheet:
            return area
        span = self.span(area.top, area.bottom)
        return span and area._replace(top=span[0], bottom=span[1])

    def move(self, cells):
        spans = {position: self.span(position.row, position.row) for position in cells}
        return {position._replace(row=span[0]): cells[position] for position, span in spans.items() if span}

    def rewrite(self, source, home):
        """The text of a formula that lives on sheet `home`, after the shift."""

        def follow(text):
            area = Area.parse(text)
            if (area.sheet or home) != self.sheet:
                return text
            span = self.span(area.top, area.bottom)
            if span is None:
                return str(Error.REF)
            rows = {area.top: span[0], area.bottom: span[1]}

            def renumber(match):
                row = int(match[4])
                return match[0] if rows[row] == row else "".join(match.group(1, 2, 3)) + str(rows[row])

            prefix, mark, cells = text.rpartition("!")
            return prefix + mark + CORNER.sub(renumber, cells)

        return replace_references(source, follow)
