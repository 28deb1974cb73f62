"""The commands that measure tasks: demo, init and run."""

import sys
from contextlib import closing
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
from harness.errors import UsageError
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


@click.command()
@config_argument
@out_option("The run directory; an existing one is resumed. Default: a new reports/TIMESTAMP.")
@selection_options
@transcripts_option
def run(config: Path, out: Path | None, transcripts: bool, **flags: tuple[str, ...]) -> None:
    """Run the tasks on each configuration, then rank and report."""
    _measure(config, out, flags, transcripts)


def _measure(path: Path, out: Path | None, flags: dict[str, tuple[str, ...]], transcripts: bool = True) -> None:
    from harness.api import new_folder

    config, out = selected_config(path, flags), out or new_folder()

    from harness.cli.progress import Display
    from harness.runner import execute

    try:
        with closing(Display()) as display:
            execute(config, path.parent, out, display)
    except KeyboardInterrupt:
        if (out / "run.json").exists():
            report_on([out], out, transcripts=transcripts)
            click.echo(printable(f"To go on, run the same command with --out {out}"), err=True)
        raise
    sys.exit(report_on([out], out, transcripts=transcripts))
