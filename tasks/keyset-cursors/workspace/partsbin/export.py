"""Walking a whole list."""

import csv

from . import listing


def walk(conn, *, sort="", filters=None, batch=100):
    """Yield the parts of a list, holding one batch at a time."""
    offset = 0
    while items := listing.by_offset(conn, sort=sort, filters=filters, limit=batch, offset=offset).items:
        yield from items
        offset += batch


def write_csv(conn, out, *, sort="name", filters=None):
    writer = csv.writer(out)
    writer.writerow(["id", "name", "supplier", "shelf", "available"])
    for part in walk(conn, sort=sort, filters=filters):
        writer.writerow([part.id, part.name, part.supplier, part.shelf, part.available])
