"""The whatif command."""

from pathlib import Path

import click

from harness.cli.options import TEMPLATES, full_option, out_option, parse_settings, settings_option
from harness.cli.output import print_result


@click.command()
@click.argument("source", metavar="[FILE|DIR]", required=False, type=click.Path(exists=True, path_type=Path))
@out_option("Also write the reports here.")
@settings_option("[NAME.]KEY=VALUE", "A number of one configuration or of all, or a [user] value.")
@click.option("--example", is_flag=True, help="Print a file of numbers to start from.")
@full_option
def whatif(source: Path | None, out: Path | None, settings: tuple[str, ...], example: bool, full: bool) -> None:
    """Rank from bare numbers, or re-time a stored run at another tokens_per_second or ttft_seconds.

    With no FILE and no NAME, it asks whether 6 times the speed is worth 20% more mistakes.
    """
    if example:
        click.echo((TEMPLATES / "whatif.toml").read_text(encoding="utf-8"), nl=False)
        return
    from harness.api.whatif import what_if

    print_result(what_if(source, TEMPLATES / "whatif.toml", parse_settings(settings), out), out, full)
