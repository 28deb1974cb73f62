"""The summary on standard output."""

import os
import sys
from contextlib import suppress
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from harness.analysis import Summary
from harness.report.brief import Brief, fitted, whole
from harness.report.tables import Table
from harness.text import one_line, without_log_commands


class _GuardedOutput:
    """Standard output. Wrapping can bring any part of a text to the start of a line, so finished lines are checked."""

    def write(self, text: str) -> None:
        # A reader that has gone, such as `head`, must not change the exit code, and Rich would exit with 1.
        with suppress(BrokenPipeError):
            sys.stdout.write(without_log_commands(text))

    def flush(self) -> None:
        try:
            sys.stdout.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush fails too

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stdout, name)


def plain(text: str, style: str = "") -> Text:
    """Neither markup, escape codes nor line breaks in the text have any effect."""
    return Text(one_line(text), style=style)


def console() -> Console:
    output: Any = _GuardedOutput()
    screen = Console(file=output, highlight=False)
    # A log file has no width, and its lines are better left whole.
    return screen if screen.is_terminal else Console(file=output, highlight=False, width=160)


def print_table(screen: Console, table: Table) -> None:
    grid = RichTable(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, 1, 0, 0))
    for index, name in enumerate(table.header):
        # A heading wraps before a figure does.
        width = max(map(len, (*name.split(), *(row[index] for row in table.rows))))
        if index in table.words:
            grid.add_column(plain(name), overflow="fold")
        else:
            grid.add_column(plain(name), justify="right", width=width if screen.is_terminal else None, overflow="fold")
    for row in table.rows:
        grid.add_row(*map(plain, row))
    screen.print(plain(table.title, "bold"))
    if table.rows:
        screen.print(grid)
    screen.print(*map(plain, table.notes), "", sep="\n", soft_wrap=not screen.is_terminal)


def print_warnings(screen: Console, warnings: list[str]) -> None:
    for warning in warnings:
        screen.print(plain("Warning: ", "yellow") + plain(warning), soft_wrap=not screen.is_terminal)


def print_summary(summary: Summary, full: bool = False) -> None:
    screen = console()

    def render(brief: Brief) -> str:
        with screen.capture() as captured:
            _print(screen, brief)
        return captured.get()

    _print(screen, whole(summary) if full else fitted(summary, render))


def _print(screen: Console, brief: Brief) -> None:
    answer, *reasons = brief.paragraphs
    wrap = not screen.is_terminal
    screen.print(plain(answer, "bold"), *map(plain, reasons), "", sep="\n", soft_wrap=wrap)
    for table in brief.tables:
        print_table(screen, table)
    print_warnings(screen, brief.warnings)
    screen.print(plain(brief.footer, "dim"), soft_wrap=wrap)
