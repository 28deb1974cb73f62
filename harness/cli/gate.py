"""The gate command."""

import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from harness.cli.options import out_option, parse_settings, settings_option
from harness.errors import Exit, UsageError

if TYPE_CHECKING:
    from harness.config import Gate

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
@click.option("--not-worse-than", multiple=True, metavar="NAME=OTHER", help="In user minutes. May be repeated.")
@click.option("--only", multiple=True, metavar="NAME", help="Check this configuration. Default: all of them.")
@click.option("--against-baseline", multiple=True, metavar="FIGURE", help="What to compare. Default: user_minutes.")
@click.option("--speed-tolerance", type=float, help="The share of its speed that load may take. Default: 0.3.")
@click.option("--margin-minutes", type=float, help="Exit 3 unless a worsening this large is ruled out.")
@click.option("--max-age-hours", type=float, help="Exit 3 if the run began longer ago.")
@settings_option("KEY=VALUE", "Replace a [user] value.")
@out_option("Where junit.xml, summary.md and gate.json go. Default: DIR, in place of the run's own.")
def gate(
    folder: Path, baseline: Path | None, config: Path | None, settings: tuple[str, ...], out: Path | None, **flags: Any
) -> None:
    """Pass or fail a run, for CI. Exit 0 is a pass, 1 a clear failure, and 3 too little evidence."""
    from harness.config import load_config
    from harness.judging import judge_gate
    from harness.report.gate import report_gate
    from harness.store import open_run

    if flags["against_baseline"] and not baseline:
        raise UsageError("--against-baseline needs --baseline DIR. Add that, or leave it out.")
    run = open_run(folder)
    source = load_config(config) if config else run.config
    user = source.user.with_values(parse_settings(settings), "--set")
    earlier = open_run(baseline) if baseline else None
    result, summary = judge_gate(run, earlier, _with_flags(source.gate, flags), user, datetime.now(UTC))
    report_gate(result, summary, out or folder)
    sys.exit(_EXITS[result.status])


def _with_flags(stored: "Gate", flags: dict[str, Any]) -> "Gate":
    """A flag replaces its key, for every configuration."""
    from harness.config import Gate
    from harness.userfiles import validate

    given = {key: value for key, value in flags.items() if value not in (None, ())}
    if pairs := given.get("not_worse_than"):
        given["not_worse_than"] = dict(pair.partition("=")[::2] for pair in pairs)
        if not all(given["not_worse_than"].values()) or len(given["not_worse_than"]) < len(pairs):
            raise UsageError("--not-worse-than: write NAME=OTHER, once for each NAME.")
    configs = {name: table.model_dump(exclude=set(given)) for name, table in stored.configs.items()}
    return validate(Gate, {**stored.model_dump(), "configs": configs, **given}, "The gate's flags")
