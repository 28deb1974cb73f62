from . import styles
from .align import pad
from .borders import BORDERS
from .columns import Column
from .layout import column_widths, outer_width
from .truncation import truncate


class Table:
    def __init__(self, columns, title=None, max_width=None, border="light"):
        self.columns = [c if isinstance(c, Column) else Column(c) for c in columns]
        self.title = title
        self.max_width = max_width
        self.border = BORDERS[border]
        self.rows = []

    def add_row(self, *cells):
        if len(cells) != len(self.columns):
            raise ValueError(f"expected {len(self.columns)} cells, got {len(cells)}")
        self.rows.append(["" if cell is None else str(cell) for cell in cells])

    def render(self, colour=True):
        """The lines of the table. Without colour they are the same lines, less every escape."""
        widths = column_widths(self.columns, self.rows, self.max_width)
        border, total = self.border, outer_width(widths)
        lines = [pad(truncate(self.title, total), total, "centre")] if self.title else []
        lines.append(border.rule(border.top, widths))
        lines += self._row([c.header for c in self.columns], widths, header=True)
        lines.append(border.rule(border.middle, widths))
        for row in self.rows:
            lines += self._row(row, widths)
        lines.append(border.rule(border.bottom, widths))
        return lines if colour else [styles.strip(line) for line in lines]

    def _row(self, cells, widths, header=False):
        blocks = [c.lines(cell, w, header) for c, cell, w in zip(self.columns, cells, widths)]
        height = max(map(len, blocks))
        for block, w in zip(blocks, widths):
            block += [" " * w] * (height - len(block))
        return [self.border.row(parts) for parts in zip(*blocks)]
