"""The import command."""

import sys
from pathlib import Path
from typing import Any

import click

from harness.cli.options import full_option, out_option, parse_settings, settings_option
from harness.cli.output import exit_code, print_result


@click.command("import")
@click.argument("sources", metavar="FILE...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@out_option("A new run directory.", required=True)
@click.option("--baseline", help="Default: the first configuration.")
@click.option(
    "--name", "names", multiple=True, help="The configuration's name, once for each FILE, in place of what a log says."
)
@click.option(
    "--decimal", type=click.Choice([".", ","]), help="The table's decimal mark, where its numbers do not show it."
)
@click.option("--no-wait", is_flag=True, help="The table has no times: rank on mistakes alone.")
@click.option("--credit", metavar="TEXT", help="Whose results they are, and their licence. Every report shows it.")
@settings_option("KEY=VALUE", "Set a [user] value.")
@full_option
def import_(sources: tuple[Path, ...], out: Path, settings: tuple[str, ...], full: bool, **options: Any) -> None:
    """Rank results made elsewhere: a CSV or JSONL table, Harbor or Terminal-Bench results, or Inspect logs."""
    from harness.api.reporting import import_and_report
    from harness.config import User
    from harness.importers import ImportOptions

    user = User().with_values(parse_settings(settings), "--set")
    summary = import_and_report(sources, out, ImportOptions(user=user, **options))
    print_result(summary, out, full)
    sys.exit(exit_code(summary))
