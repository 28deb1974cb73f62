"""The commands that measure tasks: demo, init and run."""

import re
import sys
from contextlib import closing, suppress
from pathlib import Path

import click

from harness.cli.options import (
    TEMPLATES,
    config_argument,
    out_option,
    selected_config,
    selection_options,
    transcripts_option,
)
from harness.cli.output import report_on
from harness.errors import BreakevenError, UsageError
from harness.text import printable


@click.command()
@out_option("The run directory. Default: a new reports/TIMESTAMP.")
def demo(out: Path | None) -> None:
    """Run the main job on simulated endpoints: no key, no config."""
    _measure(TEMPLATES / "demo.toml", out, {})


@click.command()
@config_argument
def init(config: Path) -> None:
    """Write a commented breakeven.toml."""
    try:
        with config.open("xb") as file:
            file.write((TEMPLATES / "breakeven.toml").read_bytes())
    except FileExistsError:
        raise UsageError(f"{config}: already exists, and was left as it is. Give `init` another file name.") from None
    except OSError as error:
        raise UsageError(f"{config}: cannot be written ({error.strerror}). Choose another folder.") from None
    click.echo(printable(f"Wrote {config}. It runs as it is, on simulated endpoints; put your own under [configs]."))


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
@click.option("--shard", metavar="I/N", callback=_shard, help="Only the Ith of N parts of the tasks, from 1.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the episodes on the workers of this Dask scheduler.")
@transcripts_option
def run(
    config: Path,
    out: Path | None,
    shard: tuple[int, int] | None,
    scheduler: str | None,
    transcripts: bool,
    **flags: tuple[str, ...],
) -> None:
    """Run the tasks on each configuration, then rank and report."""
    _measure(config, out, flags, transcripts, shard, scheduler)


def _measure(
    path: Path,
    out: Path | None,
    flags: dict[str, tuple[str, ...]],
    transcripts: bool = True,
    shard: tuple[int, int] | None = None,
    scheduler: str | None = None,
) -> None:
    from harness.store import new_folder

    config, out = selected_config(path, flags), out or new_folder()

    from harness.cli.progress import Display
    from harness.runner import Shard, execute

    try:
        with closing(Display()) as display:
            execute(config, path.parent, out, display, Shard(*shard) if shard else None, scheduler)
    except (KeyboardInterrupt, BreakevenError) as stop:
        if not isinstance(stop, UsageError) and (out / "run.json").exists():
            with suppress(BreakevenError):  # on a full disk, the first error is the one to tell
                report_on(out, transcripts)
            click.echo(printable(f"To go on, run the same command with --out {out}"), err=True)
        raise
    sys.exit(report_on(out, transcripts))
