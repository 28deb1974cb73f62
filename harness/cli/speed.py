"""The speed command."""

import sys
from pathlib import Path

import click

from harness.cli.options import config_argument, out_option
from harness.errors import Exit
from harness.text import one_line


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
    from harness.analysis.speed import SpeedSummary
    from harness.api.speed import measure_and_report_speed
    from harness.cli.progress import Display
    from harness.config import load_config
    from harness.report.speed import print_speed
    from harness.runner.speed import SpeedPlan
    from harness.store import new_folder

    folder = out or new_folder()

    def show(summary: SpeedSummary) -> None:
        print_speed(summary)
        click.echo(one_line(f"TTFT is in seconds. Chart: {folder / 'speed.html'}"))

    plan = SpeedPlan(concurrency, prompt_tokens, output_tokens, requests)
    summary = measure_and_report_speed(load_config(config), plan, folder, Display(), show)
    sys.exit(Exit.DONE if summary.complete else Exit.INCOMPLETE)
