"""The speed command."""

import sys
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import click

from harness.cli.options import config_argument, out_option
from harness.errors import Exit, UsageError
from harness.text import printable


class _Numbers(click.ParamType[list[int]]):
    name = "N,N,..."

    def __init__(self, most: int) -> None:
        self._each = click.IntRange(1, most)

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> list[int]:
        return sorted({self._each(part, param, ctx) for part in value.split(",")})


@click.command()
@config_argument
@out_option("Where speed.json and speed.html go. Default: a new reports/TIMESTAMP.")
@click.option("--concurrency", type=_Numbers(512), default="1,8,32", show_default=True, help="Users at each level.")
@click.option("--prompt-tokens", type=_Numbers(1_000_000), default="100,4000", show_default=True)
@click.option("--output-tokens", type=click.IntRange(1, 100_000), default=256, show_default=True)
@click.option("--requests", type=click.IntRange(1, 10_000), default=3, show_default=True, help="For each user.")
def speed(
    config: Path, out: Path | None, concurrency: list[int], prompt_tokens: list[int], output_tokens: int, requests: int
) -> None:
    """Measure TTFT and tokens/s against load, with no tasks."""
    from harness.analysis.speed import summarise_speed
    from harness.cli.progress import Display
    from harness.config import load_config
    from harness.records import Load
    from harness.report.speed import report_speed
    from harness.runner.speed import SpeedPlan, measure_speed
    from harness.store import check_writable, new_folder

    settings, out, started = load_config(config), out or new_folder(), datetime.now(UTC)
    if (out / "speed.json").exists():
        raise UsageError(f"{out}: already holds a speed test, which was left as it is. Choose another --out.")
    check_writable(out)
    plan = SpeedPlan(concurrency, prompt_tokens, output_tokens, requests)
    loads: list[Load] = []
    try:
        with closing(Display()) as display:
            measure_speed(settings, plan, display, loads.append)
    finally:
        summary = summarise_speed(loads, settings, len(plan.levels(settings)), started)
        if loads:
            report_speed(summary, out)
            click.echo(printable(f"TTFT is in seconds. Chart: {out / 'speed.html'}"))
    sys.exit(Exit.DONE if summary.complete else Exit.INCOMPLETE)
