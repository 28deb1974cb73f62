"""The usage command."""

from pathlib import Path

import click

from harness.cli.options import out_option
from harness.errors import UsageError
from harness.text import one_line

MAX_FACTOR = 1000


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=click.Path(path_type=Path))
@out_option("Where usage.html and usage.json go. Default: a new reports/TIMESTAMP.")
@click.option("--speedup", type=float, metavar="X", help="Project a tier that generates X times as fast.")
@click.option("--price-factor", type=float, metavar="X", help="That tier costs X times as much.")
def usage(paths: tuple[Path, ...], out: Path | None, speedup: float | None, price_factor: float | None) -> None:
    """Hours waited and dollars spent, from the logs of Claude Code, Codex, opencode and pi.

    It reads only the files and folders that you name, sends nothing, and stores no prompt, code or file name.
    """
    from harness.api.usage import report_usage
    from harness.report.usage import print_usage
    from harness.store import new_folder

    factors = _factors(speedup, price_factor)
    out = out or new_folder()
    print_usage(report_usage(paths, out, factors))
    click.echo(one_line(f"Report: {out / 'usage.html'}"))


def _factors(speedup: float | None, price_factor: float | None) -> tuple[float, float] | None:
    if speedup is None and price_factor is None:
        return None
    if speedup is None or price_factor is None:
        raise UsageError("A projection needs both factors, as in --speedup 2.5 --price-factor 2.")
    for flag, value in (("--speedup", speedup), ("--price-factor", price_factor)):
        if not 1 <= value <= MAX_FACTOR:
            raise UsageError(f"{flag} {value:g}: give a multiple of the standard tier's, from 1 to {MAX_FACTOR:,}.")
    return speedup, price_factor
