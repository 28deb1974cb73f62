from .quoting import loader_field, sheet_field

DIALECTS = {
    "sheet": (sheet_field, "\r\n"),
    "loader": (loader_field, "\n"),
}


def export(rows, columns, dialect="sheet"):
    """Write rows (dicts) as text. A missing key counts as None."""
    try:
        field, line_end = DIALECTS[dialect]
    except KeyError:
        raise ValueError(f"unknown dialect \"{dialect}\"") from None
    lines = [columns, *([row.get(column) for column in columns] for row in rows)]
    return "".join(",".join(map(field, line)) + line_end for line in lines)
