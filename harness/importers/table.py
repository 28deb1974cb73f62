"""A table with a row for each trial."""

import re
import sys
import unicodedata
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any

from harness.errors import UsageError
from harness.importers.attempts import MAX_ATTEMPTS, join_attempts
from harness.importers.cells import plain
from harness.importers.columns import COLUMNS
from harness.importers.numbers import find_decimal_mark, read_number
from harness.importers.sheets import open_sheet
from harness.importers.trial import MAX_ROWS, Trial
from harness.importers.verdicts import read_outcome
from harness.text import excerpt

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\0\u200b\ufeff]")  # colour codes, padding and zero-width marks


def read_table(path: Path, decimal: str | None, no_wait: bool) -> list[Trial]:
    columns, rows, separator = open_sheet(path)
    _check_columns(path, columns, no_wait)
    raw: list[tuple[Any, ...]] = []  # each row's line number, and then its cells
    for line, cells in rows:
        if len(raw) == MAX_ROWS:
            raise UsageError(f"{path}: has more than the limit of {MAX_ROWS:,} rows. Import part of it.")
        raw.append((line, *map(sys.intern, cells)))
    numeric = itemgetter(*(1 + COLUMNS.index(name) for name in ("wait_seconds", "hand_minutes", "cost_usd")))
    numbers = {cell for row in raw for cell in numeric(row)}
    mark = decimal or find_decimal_mark(path, numbers, separator)
    first_lines: dict[tuple[str, str, int], int] = {}
    results = []
    attempts: dict[tuple[str, str, int | None], dict[int, tuple[int, Trial]]] = {}
    read_name, read_verdict, read_trial = cache(_name), cache(read_outcome), cache(_whole_number)
    has_attempts = any(row[-1] for row in raw)
    raw.reverse()
    while raw:  # emptied as it is read, to halve the memory
        line, config, task, trial, wait, passed, outcome, hand, cost, kind, difficulty, attempt = raw.pop()
        try:
            result = Trial(
                read_name(config, "config"),
                read_name(task, "task"),
                read_trial(trial, "trial"),
                verdict := read_verdict(passed, outcome),
                None if no_wait else read_number(wait, "wait_seconds", mark),
                read_number(hand, "hand_minutes", mark) if hand else None,
                read_number(cost, "cost_usd", mark) if cost else None,
                plain(kind).lower() or None,
                plain(difficulty).lower() or None,
                assumed_silent=(verdict == "silent" and "silent" not in plain(outcome).lower()) or None,
            )
            if result.hand_minutes == 0:
                raise ValueError("`hand_minutes` is 0. Give the task's time by hand, or leave the cell empty.")
            if has_attempts:
                _add_attempt(attempts.setdefault(result[:3], {}), attempt, line, result)
                continue
            if result.trial is not None:
                first = first_lines.setdefault((result.config, result.task, result.trial), line)
                if first != line:
                    raise ValueError(
                        f"the same config, task and trial are on line {first}. Remove one, or renumber it."
                    )
        except ValueError as error:
            raise UsageError(f"{path}: line {line}: {error}") from None
        results.append(result)
    results += [join_attempts(path, rows) for rows in attempts.values()]
    _check_spellings(path, {result.config for result in results})
    return results


def _add_attempt(rows: dict[int, tuple[int, Trial]], cell: str, line: int, row: Trial) -> None:
    number = _whole_number(cell, "attempt")
    number = 1 if number is None else number
    if not 1 <= number <= MAX_ATTEMPTS:
        raise ValueError(f"`attempt` is {number}. Number a trial's attempts from 1, up to {MAX_ATTEMPTS}.")
    if (first := rows.setdefault(number, (line, row))[0]) != line:
        fix = "Give each trial its number in a `trial` column." if row.trial is None else "Remove one, or renumber it."
        raise ValueError(f"the same config, task, trial and attempt are on line {first}. {fix}")


def _check_columns(path: Path, columns: set[str], no_wait: bool) -> None:
    needs = [("config",), ("task",), ("passed", "outcome")]
    if not no_wait:
        needs.append(("wait_seconds",))
    for choices in needs:
        if not columns & set(choices):
            advice = "Add it, or rank on mistakes alone with --no-wait." if "wait_seconds" in choices else "Add it."
            found = excerpt(", ".join(sorted(filter(None, columns))), 200)
            raise UsageError(f"{path}: there is no column `{'` or `'.join(choices)}` among {found}. {advice}")


def _check_spellings(path: Path, names: set[str]) -> None:
    seen: dict[str, str] = {}
    for name in sorted(names):
        other = seen.setdefault(plain(name).lower().rstrip("."), name)
        if other != name:
            raise UsageError(
                f"{path}: `{other}` and `{name}` may be one configuration or two. Spell them alike, or rename one."
            )


def _name(cell: str, column: str) -> str:
    name = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).replace("\u00a0", " ").strip()
    if not name:
        raise ValueError(f"`{column}` is empty. Fill it in on every row, and remove any notes or totals.")
    return name


def _whole_number(cell: str, column: str) -> int | None:
    whole, _, fraction = plain(cell).replace(",", ".").partition(".")
    if whole and not (whole.isdecimal() and len(whole) < 10 and not fraction.strip("0")):
        raise ValueError(f"`{column}` is {excerpt(cell, 40)!r}. Write a whole number.")
    return int(whole) if whole else None
