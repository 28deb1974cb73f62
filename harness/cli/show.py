"""The show command."""

from pathlib import Path

import click

from harness.cli.options import parse_settings, settings_option


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("config", required=False)
@click.argument("task", required=False)
@click.option("--trial", type=int, metavar="N", help="Only this trial. A transcript's default: the first that failed.")
@click.option("--failed", is_flag=True, help="Only episodes that were not solved.")
@click.option("--full", is_flag=True, help="Shorten nothing, and print the system prompt too.")
@settings_option("KEY=VALUE", "Replace a [user] value.")
def show(
    folder: Path,
    config: str | None,
    task: str | None,
    trial: int | None,
    failed: bool,
    full: bool,
    settings: tuple[str, ...],
) -> None:
    """List a run's episodes, or print the transcript and diff of one.

    Name a configuration or a task to list only its episodes, and both to read one.
    """
    from harness.api.showing import Wanted, show_run

    show_run(folder, Wanted(config, task, trial, failed), parse_settings(settings), full)
