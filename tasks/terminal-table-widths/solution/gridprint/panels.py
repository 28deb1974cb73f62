"""Dashboards: several texts or rendered tables next to each other."""

from itertools import zip_longest

from .align import pad
from .glyphs import split_lines
from .measure import width


def beside(blocks, gap=2):
    """The lines of the texts side by side."""
    stacks = [split_lines(block) for block in blocks]
    widths = [max(map(width, stack)) for stack in stacks]
    return [
        (" " * gap).join(pad(line, columns, "left") for line, columns in zip(row, widths))
        for row in zip_longest(*stacks, fillvalue="")
    ]
