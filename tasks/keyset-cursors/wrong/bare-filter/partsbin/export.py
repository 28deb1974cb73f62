"""Walking a whole list."""

import csv

from . import listing


def walk(conn, *, sort="", filters=None, batch=100):
    """Yield the parts of a list, holding one batch at a time."""
    cursor = None
    while True:
        page = listing.by_cursor(conn, sort=sort, filters=filters, limit=batch, after=cursor)
        yield from page.items
        cursor = page.next_cursor
        if cursor is None:
            return


def write_csv(conn, out, *, sort="name", filters=None):
    writer = csv.writer(out)
    writer.writerow(["id", "name", "supplier", "shelf", "available"])
    for part in walk(conn, sort=sort, filters=filters):
        writer.writerow([part.id, part.name, part.supplier, part.shelf, part.available])
