"""Dashboards: several texts or rendered tables next to each other."""

from itertools import zip_longest


def beside(blocks, gap=2):
    """The lines of the texts side by side."""
    stacks = [block.split("\n") for block in blocks]
    widths = [max(map(len, stack)) for stack in stacks]
    return [
        (" " * gap).join(line.ljust(columns) for line, columns in zip(row, widths))
        for row in zip_longest(*stacks, fillvalue="")
    ]
