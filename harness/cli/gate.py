"""The gate command."""

import sys
from pathlib import Path
from typing import Any

import click

from harness.cli.options import out_option, parse_settings, settings_option
from harness.errors import Exit, UsageError

_EXITS = {"pass": Exit.DONE, "fail": Exit.FAILED, "inconclusive": Exit.INCOMPLETE}


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--baseline", type=click.Path(path_type=Path), metavar="DIR", help="An earlier run to be no worse than.")
@click.option("--config", type=click.Path(path_type=Path), help="Take [gate] and [user] from here, not from the run.")
@click.option("--max-user-minutes", type=float, help="A task.")
@click.option("--min-solved-rate", type=float, help="From 0 to 1.")
@click.option("--min-valid-call-rate", type=float, help="From 0 to 1.")
@click.option("--min-tokens-per-second", type=float, help="Less the speed tolerance.")
@click.option("--max-cost-usd", type=float, help="A task.")
@click.option("--min-tier-served", type=float, help="The share of turns served at the tier that was asked for.")
@click.option("--min-availability", type=float, help="The share of requests that gave a turn.")
@click.option("--not-worse-than", multiple=True, metavar="NAME=OTHER", help="In user minutes. May be repeated.")
@click.option("--only", multiple=True, metavar="NAME", help="Check this configuration. Default: all of them.")
@click.option("--against-baseline", multiple=True, metavar="FIGURE", help="Compare only this. May be repeated.")
@click.option("--speed-tolerance", type=float, help="The share of its speed that load may take. Default: 0.3.")
@click.option("--margin-minutes", type=float, help="Exit 3 unless a worsening this large is ruled out.")
@click.option("--max-age-hours", type=float, help="Exit 3 if the run began longer ago.")
@settings_option("KEY=VALUE", "Replace a [user] value.")
@out_option("Where junit.xml, summary.md and gate.json go. Default: DIR, in place of the run's own.")
def gate(
    folder: Path, baseline: Path | None, config: Path | None, settings: tuple[str, ...], out: Path | None, **flags: Any
) -> None:
    """Pass or fail a run, for CI. Exit 0 is a pass, 1 a clear failure, and 3 too little evidence."""
    from harness.api.gate import gate_run
    from harness.report.gate import print_gate

    if flags["against_baseline"] and not baseline:
        raise UsageError("--against-baseline needs --baseline DIR. Add that, or leave it out.")
    result, summary = gate_run(folder, baseline, config, _gate_values(flags), parse_settings(settings), out or folder)
    print_gate(result, summary)
    sys.exit(_EXITS[result.status])


def _gate_values(flags: dict[str, Any]) -> dict[str, Any]:
    """The flags that were given, as the [gate] table would hold them."""
    given = {key: value for key, value in flags.items() if value not in (None, ())}
    if pairs := given.get("not_worse_than"):
        others = {name: other for name, _, other in (pair.partition("=") for pair in pairs)}
        if not all(others.values()) or len(others) < len(pairs):
            raise UsageError("--not-worse-than: write NAME=OTHER, once for each NAME.")
        given["not_worse_than"] = others
    return given
