"""The init command."""

from pathlib import Path

import click

from harness.cli.options import TEMPLATES, config_argument
from harness.errors import UsageError
from harness.text import one_line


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
    click.echo(one_line(f"Wrote {config}. It runs as it is, on simulated endpoints; put your own under [configs]."))
    click.echo(one_line(f"Keys come from the environment, or from {config.with_name('.env')}. Keep that out of git."))
