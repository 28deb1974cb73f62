"""The tasks mine command."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from harness.cli.options import out_option
from harness.cli.tasks import print_candidates, read_option, sandbox_option
from harness.cli.writer import config_option, open_writer, write_instructions, writer_option


@click.command()
@click.argument("repo", type=click.Path(exists=True, file_okay=False, path_type=Path))
@out_option("Where the tasks go.", required=True)
@click.option("--limit", type=click.IntRange(1), default=60, show_default=True, help="Stop when --out has this many.")
@click.option(
    "--python", help="An interpreter with pytest and the dependencies, in place of an environment per commit."
)
@click.option("--test-command", "command", help="Runs the tests and writes JUnit XML to {junit}.")
@click.option("--junit", help="Or the file that the command writes anyway.")
@click.option("--include", multiple=True, metavar="FILE", help="A generated file that the tests need and git lacks.")
@click.option(
    "--changed-tests-only", is_flag=True, help="Run only the test files that a commit changes: quicker, but weaker."
)
@click.option(
    "--timeout-seconds",
    type=click.IntRange(1),
    default=300,
    show_default=True,
    help="For one test run.",
)
@writer_option
@config_option
@sandbox_option
@read_option
def mine(repo: Path, out: Path, writer: str | None, config: Path | None, **options: Any) -> None:
    """Turn a git history into tasks. The repository is only read."""
    from harness import taskgen

    opened = open_writer(writer, config)
    click.echo(
        "Each commit that changes source and tests is built and tested. After Ctrl-C, the same command resumes.",
        err=True,
    )
    then = partial(write_instructions, opened, repo, out) if opened else None
    print_candidates(taskgen.mine(repo, out, taskgen.MiningOptions(**options)), out, then)
