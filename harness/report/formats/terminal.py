"""The summary on standard output."""

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from harness.analysis import Summary
from harness.report.tables import Table, results
from harness.report.tables.sections import sections
from harness.text import printable


def plain(text: str, style: str = "") -> Text:
    """Neither markup nor escape codes in the text have any effect."""
    return Text(printable(text), style=style)


def console() -> Console:
    # A log file has no width, and its lines are better left whole.
    screen = Console(highlight=False)
    return screen if screen.is_terminal else Console(highlight=False, width=160)


def print_table(screen: Console, table: Table) -> None:
    grid = RichTable(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, 1, 0, 0))
    for index, name in enumerate(table.header):
        # A heading wraps before a figure does.
        width = max(map(len, (*name.split(), *(row[index] for row in table.rows))))
        if index in table.words:
            grid.add_column(name, overflow="fold")
        else:
            grid.add_column(name, justify="right", width=width if screen.is_terminal else None, overflow="fold")
    for row in table.rows:
        grid.add_row(*map(plain, row))
    screen.print(plain(table.title, "bold"))
    if table.rows:
        screen.print(grid)
    screen.print(*map(plain, table.notes), "", sep="\n", soft_wrap=not screen.is_terminal)


def print_warnings(screen: Console, warnings: list[str]) -> None:
    for warning in warnings:
        screen.print(plain("Warning: ", "yellow") + plain(warning), soft_wrap=not screen.is_terminal)


def print_summary(summary: Summary) -> None:
    screen = console()
    wrap = not screen.is_terminal
    for table in sections(summary):
        print_table(screen, table)
    screen.print(plain(summary.verdict, "bold"), "", sep="\n", soft_wrap=wrap)
    print_warnings(screen, summary.warnings)
    if summary.tasks:
        screen.print(plain(results.assumptions(summary.user), "dim"), soft_wrap=wrap)
