from .measure import widest

MINIMUM = 2


def outer_width(widths):
    """Each column has a space on both sides, and there is a border around and between them."""
    return sum(widths) + 3 * len(widths) + 1


def column_widths(columns, rows, limit):
    widths = []
    for index, column in enumerate(columns):
        natural = max([widest(column.header)] + [widest(row[index]) for row in rows])
        if column.max_width is not None:
            natural = min(natural, column.max_width)
        widths.append(max(natural, MINIMUM))
    while limit is not None and outer_width(widths) > limit and max(widths) > MINIMUM:
        widths[widths.index(max(widths))] -= 1
    return widths
