"""The run command, and demo, which is run with a built-in config."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from harness.cli.options import (
    TEMPLATES,
    config_argument,
    full_option,
    out_option,
    selected_config,
    selection_options,
    transcripts_option,
)
from harness.cli.output import exit_code, print_result
from harness.errors import UsageError

if TYPE_CHECKING:
    from harness.config import Config


@click.command()
@out_option("The run directory. Default: a new reports/TIMESTAMP.")
@full_option
def demo(out: Path | None, full: bool) -> None:
    """Run the main job on simulated endpoints: no key, no config."""
    _run(selected_config(TEMPLATES / "demo.toml", {}), TEMPLATES, out, full)


def _shard(context: click.Context, option: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    parts = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text.strip())
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise UsageError(f"--shard {text}: should be I/N, with I from 1 to N, as in 2/4.")
    return int(parts[1]), int(parts[2])


@click.command()
@config_argument
@out_option("The run directory; an existing one is resumed. Default: a new reports/TIMESTAMP.")
@selection_options
@click.option("--until-settled", is_flag=True, help="Stop as soon as the recommendation is settled.")
@click.option(
    "--redo",
    multiple=True,
    metavar="TASK",
    help="Measure this task of the run in --out again, for every configuration. May be repeated.",
)
@click.option("--shard", metavar="I/N", callback=_shard, help="Only the Ith of N parts of the tasks, from 1.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the episodes on the workers of this Dask scheduler.")
@transcripts_option
@full_option
def run(
    config: Path,
    out: Path | None,
    until_settled: bool,
    redo: tuple[str, ...],
    shard: tuple[int, int] | None,
    scheduler: str | None,
    transcripts: bool,
    full: bool,
    **flags: tuple[str, ...],
) -> None:
    """Run the tasks on each configuration, then rank and report."""
    if redo and not out:
        raise UsageError("--redo measures a task of an earlier run again. Name that run with --out.")
    settings = selected_config(config, flags)  # a bad config fails before the slow imports
    settings = settings.with_run(until_settled=True) if until_settled else settings
    _run(settings, config.parent, out, full, transcripts, shard, scheduler, redo)


def _run(
    config: "Config",
    base: Path,
    out: Path | None,
    full: bool,
    transcripts: bool = True,
    shard: tuple[int, int] | None = None,
    scheduler: str | None = None,
    redo: tuple[str, ...] = (),
) -> None:
    from harness.api.running import run_and_report
    from harness.cli.progress import Display
    from harness.runner import Shard
    from harness.store import new_folder

    folder = out or new_folder()
    summary = run_and_report(
        config,
        base,
        folder,
        Display(),
        transcripts=transcripts,
        shard=Shard(*shard) if shard else None,
        scheduler=scheduler,
        redo=redo,
        on_partial=lambda partial: print_result(partial, folder, full),
    )
    print_result(summary, folder, full)
    sys.exit(exit_code(summary))
