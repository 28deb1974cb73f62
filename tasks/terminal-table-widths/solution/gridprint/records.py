from .columns import Column
from .glyphs import split_lines
from .table import Table
from .truncation import truncate

MISSING = "–"


def from_records(records, clip=None, **options):
    """A table of dicts. With clip, each line of a value is first shortened as by truncate(line, clip)."""
    keys = list(dict.fromkeys(key for record in records for key in record))
    table = Table([Column(key, _alignment(records, key)) for key in keys], **options)
    for record in records:
        table.add_row(*(_cell(record.get(key), clip) for key in keys))
    return table


def _alignment(records, key):
    numeric = all(isinstance(record.get(key), int | float | None) for record in records)
    return "right" if numeric else "left"


def _cell(value, clip):
    text = MISSING if value is None else str(value)
    if clip is None:
        return text
    return "\n".join(truncate(line, clip) for line in split_lines(text))
