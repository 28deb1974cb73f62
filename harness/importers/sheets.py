"""Finding the header and the rows of a table, however a spreadsheet or a script saved it."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from harness.config.parsing import UNICODE, decode
from harness.errors import UsageError, suggest
from harness.importers.columns import COLUMNS, OPTIONAL_FROM, Rows, column_name
from harness.importers.json_rows import json_rows
from harness.importers.trial import MAX_SOURCE_BYTES
from harness.importers.verdicts import is_verdict
from harness.text import lines_of

MAX_LINES_ABOVE_HEADER = 50
MAX_HEADER_CHARS = 1_000_000
MAX_SNIFFED_CHARS = 10_000
SEPARATORS = ",;\t|"
ENCODINGS = (*UNICODE, "cp1252")  # Excel saves plain CSV in the Windows code page
Records = Iterator[tuple[int, int, list[str]]]
"""Each CSV record's first and last line, and its cells."""


def open_sheet(path: Path) -> tuple[set[str], Rows, str]:
    """The columns that it has, unknown ones too, its rows, and what separates their cells."""
    text = _text(path)
    if _is_json(text):
        return *json_rows(path, text), ","
    separator = _separator(_likely_header(text))
    records = _records(path, text, separator)
    best: list[str] = []
    for line, _, cells in islice(records, MAX_LINES_ABOVE_HEADER):
        header = [column_name(cell) for cell in cells]
        if {"config", "task"} <= set(header):
            _check_for_swallowed_rows(path, line, cells, header, separator)
            return set(header), _csv_rows(path, records, separator, header, line), separator
        best = max(best, header, key=_count_known)
    missing = "task" if "config" in best else "config"
    hint = f" {suggest(missing, best)}" if best and "Did" in suggest(missing, best) else ""
    raise UsageError(
        f"{path}: no header has the column `{missing}`.{hint} "
        "A table needs config, task, wait_seconds, and passed or outcome."
    )


def _is_json(text: str) -> bool:
    """Also below a comment or a title, so that the error is about that line."""
    if re.match(r"\s*(\[\s*)?\{", text):
        return True
    start = re.search(r'^[ \t]*(\[\s*)?\{\s*"', text[:MAX_SNIFFED_CHARS], re.MULTILINE)
    return bool(start) and _count_known_in(_likely_header(text)) < 2


def _count_known_in(line: str) -> int:
    return _count_known(map(column_name, re.split(f"[{SEPARATORS}]", line)))


def _count_known(columns: Iterable[str]) -> int:
    return len(set(columns) & set(COLUMNS))


def _likely_header(text: str) -> str:
    """The line that names the most of our columns. A title above it would mislead the sniffer."""
    lines = text[:MAX_HEADER_CHARS].split("\n")[:MAX_LINES_ABOVE_HEADER]
    return max(lines, key=_count_known_in)


def _separator(header: str) -> str:
    # Slow to import, so only a CSV pays for it. csv.Sniffer is misled by a heading such as "Cost (USD, net)".
    import clevercsv

    sample = header[:MAX_SNIFFED_CHARS].replace("\0", "")  # its parser refuses NUL
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=list(SEPARATORS))
    return dialect.delimiter if dialect and dialect.delimiter else ","


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_SOURCE_BYTES:
            raise UsageError(f"{path}: larger than the limit of {MAX_SOURCE_BYTES:,} bytes. Leave out unused columns.")
        data = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: cannot be read ({error.strerror}). Check its permissions.") from None
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise UsageError(f"{path}: is a workbook or an archive. Save the sheet as CSV, and import that.")
    return decode(data, path, MAX_SOURCE_BYTES, ENCODINGS)


def _records(path: Path, text: str, separator: str) -> Records:
    """Within a line, stray quotes do no harm. A record of several lines must be quoted properly."""

    def lines() -> Iterator[str]:
        return chain(lines_of(text), ["\n"])  # so that a quote left open on the last line runs on too

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    again, lines_taken = lines(), 0
    first = 1
    try:
        for cells in reader:
            last = reader.line_num
            if last > first:
                record = islice(again, first - 1 - lines_taken, last - lines_taken)
                next(csv.reader(record, delimiter=separator, skipinitialspace=True, strict=True))
                lines_taken = last
            yield first, last, cells
            first = last + 1
    except csv.Error as error:
        raise UsageError(f"{path}: line {first} cannot be read ({error}). Look for an open quote there.") from None


def _check_for_swallowed_rows(path: Path, line: int, cells: list[str], header: list[str], separator: str) -> None:
    """A stray quote further down closes an open one, and the rows between them become one cell."""
    inner = (text.split(separator) for cell in cells for text in cell.split("\n")[1:])
    if any(len(parts) <= len(header) and _has_verdict(parts, header) for parts in inner):
        raise UsageError(f"{path}: line {line} has an open quote, which takes in the rows below it. Close it.")


def _has_verdict(cells: list[str], header: list[str]) -> bool:
    row = dict(zip(header, cells, strict=False))
    return "config" in row and "task" in row and any(is_verdict(row.get(name, "")) for name in ("passed", "outcome"))


def _csv_rows(path: Path, records: Records, separator: str, header: list[str], header_line: int) -> Rows:
    twice = [name for name in COLUMNS if header.count(name) > 1]
    if twice:
        raise UsageError(f"{path}: line {header_line} has the column `{twice[0]}` twice. Remove one.")
    width = max(index for index, name in enumerate(header) if name) + 1
    places = [header.index(name) if name in header else -1 for name in COLUMNS]
    needed = max(places[:OPTIONAL_FROM]) + 1  # a row may stop short of the optional columns
    for line, last_line, cells in records:
        if last_line > line:
            _check_for_swallowed_rows(path, line, cells, header, separator)
        if len(cells) != width or not cells[places[0]] or cells[places[0]].lower() == "config":
            if _is_filler(cells, header):
                continue
            if len(cells) < needed or any(cell.strip() for cell in cells[width:]):
                raise UsageError(
                    f"{path}: line {line} has {len(cells)} cells, and the header {width}. Put a value that holds "
                    f"{separator!r} in quotes, and remove any notes or totals."
                )
            cells.extend([""] * (width - len(cells)))
        cells.append("")  # what a missing column reads, at place -1
        yield line, [cells[place] for place in places]


def _is_filler(cells: list[str], header: list[str]) -> bool:
    """An empty row, a comment, a Markdown rule or fence, or the header again."""
    is_comment = len(cells) < len(header) and bool(cells) and cells[0].startswith("#")
    if is_comment and re.fullmatch(r"#\d+", cells[0]) and _has_verdict(cells, header):
        return False  # a row that starts with a number such as #12
    return (
        is_comment or not any(cell.strip(" \t\u00a0-:`") for cell in cells) or list(map(column_name, cells)) == header
    )
