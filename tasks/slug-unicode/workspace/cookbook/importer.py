"""Bulk import of the editors’ spreadsheet export.

    title,minutes
    Crème brûlée,50
    Käsespätzle,35
"""

import csv
import io

from .catalogue import DuplicateTitle


def import_csv(catalogue, text):
    """Add every row. Returns (recipes added, titles skipped as duplicates)."""
    added, skipped = [], []
    for row in csv.DictReader(io.StringIO(text)):
        try:
            added.append(catalogue.add(row["title"], int(row["minutes"])))
        except DuplicateTitle:
            skipped.append(row["title"])
    return added, skipped
