"""The report command."""

import sys
from pathlib import Path

import click

from harness.cli.options import full_option, out_option, parse_settings, settings_option, transcripts_option
from harness.cli.output import exit_code, print_result


@click.command()
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=click.Path(path_type=Path))
@out_option("Where the reports go. Default: DIR itself, or a new reports/TIMESTAMP for several.")
@settings_option("KEY=VALUE", "Replace a [user] value.")
@click.option(
    "--without",
    multiple=True,
    metavar="NAME",
    help="Leave this configuration out of the reports. Its episodes stay stored. May be repeated.",
)
@transcripts_option
@full_option
def report(
    folders: tuple[Path, ...],
    out: Path | None,
    settings: tuple[str, ...],
    without: tuple[str, ...],
    transcripts: bool,
    full: bool,
) -> None:
    """Rank stored runs again, under other [user] values. Several are merged into one."""
    from harness.api.reporting import report_stored_runs

    summary, out = report_stored_runs(folders, out, parse_settings(settings), transcripts, without)
    print_result(summary, out, full)
    sys.exit(exit_code(summary))
