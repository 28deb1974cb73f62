"""The check command."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from harness.cli.options import config_argument, selected_config, selection_options
from harness.errors import Exit
from harness.formatting import UNKNOWN, count, labelled
from harness.text import one_line

if TYPE_CHECKING:
    from harness.runner.preflight import Checked, Probe


@click.command()
@config_argument
@selection_options
def check(config: Path, **flags: tuple[str, ...]) -> None:
    """Try each configuration with one small tool call, and estimate the run."""
    from harness.report.formats.terminal import console, print_table
    from harness.report.tables import Table
    from harness.runner.preflight import check as run_check

    settings = selected_config(config, flags)
    checked = run_check(settings, config.parent)
    header = ["Configuration", "Tool call", "Served tier", "TTFT, s", "Tokens/s", "Likely cost"]
    print_table(
        console(), Table("One request each", header, [_row(probe) for probe in checked.probes], words=(0, 1, 2))
    )
    for probe in checked.probes:
        if probe.on_the_wire:
            click.echo(one_line(f"{probe.name}: {probe.on_the_wire}"))
        if trouble := probe.error or probe.problem:
            click.echo(one_line(f"{probe.name}: {trouble}"))
    click.echo(f"Sandbox: {checked.sandbox}")
    click.echo(_estimate(checked, settings.run.budget_usd))
    if any(probe.error for probe in checked.probes):
        sys.exit(Exit.INCOMPLETE)
    sys.exit(Exit.FAILED if any(probe.problem for probe in checked.probes) else Exit.DONE)


def _row(probe: "Probe") -> list[str]:
    from harness.analysis.timing_error import MIN_STREAM_SECONDS
    from harness.formatting import number

    label, turn = labelled(probe.name, probe.simulated), probe.turn
    if not turn:
        return [label, "no answer", "", "", "", ""]
    speed = "one burst" if turn.burst else number(turn.tokens_per_second, ",.0f")
    if turn.stream_seconds and turn.stream_seconds < MIN_STREAM_SECONDS:
        speed = "too short"
    status = "see below" if probe.problem else "ok"
    return [
        label,
        status,
        turn.served_tier or UNKNOWN,
        number(turn.ttft_seconds, ".2f"),
        speed,
        _dollars(probe.cost_usd),
    ]


def _dollars(bounds: tuple[float, ...] | None) -> str:
    return " to ".join(f"${bound:,.{0 if bound >= 10 else 2}f}" for bound in bounds) if bounds else "unknown"


def _estimate(checked: "Checked", budget: float | None) -> str:
    bounds = dict.fromkeys(f"{bound:,.0f}" for bound in checked.minutes or ())
    length = f"{' to '.join(bounds)} min, plus the time that the tests take" if bounds else UNKNOWN
    limit = "`budget_usd` sets a limit."
    if budget:
        may_stop = not checked.cost_usd or checked.cost_usd[-1] > budget
        limit = f"your `budget_usd` of {budget:g} {'may stop the run early' if may_stop else 'should be enough'}."
    mocks = [probe.simulated for probe in checked.probes]
    simulated = " (simulated)" if all(mocks) else " (partly simulated)" if any(mocks) else ""
    return (
        f"The run has {count(checked.episodes, 'episode')}. Likely cost: {_dollars(checked.cost_usd)}{simulated}. "
        f"Likely length: {length}. These are guesses from the tasks' sizes and one request; {limit}"
    )
