"""The history command."""

from pathlib import Path

import click

from harness.cli.options import out_option, parse_settings, settings_option
from harness.text import one_line


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@out_option("Where history.html and history.json go. Default: FOLDER.")
@settings_option("KEY=VALUE", "Replace a [user] value. Every night is scored under the latest run's.")
def history(folder: Path, out: Path | None, settings: tuple[str, ...]) -> None:
    """Trends over the runs in a folder, and the nights on which something changed."""
    from harness.api.history import report_history
    from harness.report.history import print_history

    out = out or folder
    print_history(report_history(folder, parse_settings(settings), out))
    click.echo(one_line(f"History: {out / 'history.html'}"))
