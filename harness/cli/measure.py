"""The commands that measure and judge: demo, init, run and report."""

import sys
from contextlib import closing
from pathlib import Path

import click

from harness.cli.options import config_argument, out_option, parse_settings, selected_config, selection_options
from harness.errors import Exit, UsageError
from harness.text import printable

TEMPLATES = Path(__file__).with_name("templates")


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
def run(config: Path, out: Path | None, **flags: tuple[str, ...]) -> None:
    """Run the tasks on each configuration, then rank and report."""
    _measure(config, out, flags)


@click.command()
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=click.Path(path_type=Path))
@out_option("Where the reports go. Default: DIR itself, or a new reports/TIMESTAMP for several.")
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="Replace a [user] value. May be repeated.")
def report(folders: tuple[Path, ...], out: Path | None, settings: tuple[str, ...]) -> None:
    """Judge stored runs again, under other [user] values."""
    from harness.api import new_folder

    user = {key.removeprefix("user."): value for key, value in parse_settings(settings).items()}
    sys.exit(_judge(folders, out or (folders[0] if len(folders) == 1 else new_folder()), user))


def _measure(path: Path, out: Path | None, flags: dict[str, tuple[str, ...]]) -> None:
    from harness.api import new_folder

    config, out = selected_config(path, flags), out or new_folder()

    from harness.cli.progress import Display
    from harness.runner import execute

    try:
        with closing(Display()) as display:
            execute(config, path.parent, out, display)
    except KeyboardInterrupt:
        if (out / "run.json").exists():
            _judge((out,), out, {})
            click.echo(printable(f"To go on, run the same command with --out {out}"), err=True)
        raise
    sys.exit(_judge((out,), out, {}))


def _judge(folders: tuple[Path, ...], out: Path, user: dict[str, str]) -> Exit:
    from harness.api import rank
    from harness.report import print_summary, write_reports

    summary = rank(folders, **user)
    write_reports(summary, out)
    print_summary(summary)
    click.echo(printable(f"Report: {out / 'report.html'}"))
    return Exit.DONE if summary.complete else Exit.INCOMPLETE
