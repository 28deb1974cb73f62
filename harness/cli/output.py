"""How a command that ranks ends: with the ranking printed, and an exit code."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from harness.errors import Exit
from harness.text import one_line

if TYPE_CHECKING:
    from harness.analysis import Summary


def print_result(summary: "Summary", out: Path | None, full: bool) -> None:
    """`out` is where the reports were written, if they were."""
    from harness.report import print_summary, write_markdown

    print_summary(summary, full)
    if out:
        if full:
            write_markdown(summary, out, full)
        click.echo(one_line(f"Report: {out / 'report.html'}"))


def exit_code(summary: "Summary") -> Exit:
    # An import's gaps are the source's, and nothing here could fill them.
    is_done = summary.complete or (summary.basis == "imported" and summary.tasks > 0)
    return Exit.DONE if is_done else Exit.INCOMPLETE
