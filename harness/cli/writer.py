"""What --writer adds to the tasks mine command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from harness.errors import BreakevenError, UsageError
from harness.formatting import count, dollars, labelled
from harness.text import one_line

if TYPE_CHECKING:
    from harness.api.writer import Writer, Writing
    from harness.taskgen.instructions import Review

writer_option = click.option(
    "--writer", metavar="CONFIG", help="A configuration whose model rewrites each instruction as an issue. It spends."
)
config_option = click.option(
    "--config", type=click.Path(path_type=Path), help="The file that has the writer. Default: breakeven.toml."
)


def open_writer(name: str | None, config: Path | None) -> "Writer | None":
    if name is None:
        if config:
            raise UsageError("--config is only for --writer. Add --writer with the name of one of its configurations.")
        return None
    from harness.api.writer import Writer

    return Writer(config or Path("breakeven.toml"), name)


def write_instructions(writer: "Writer", repo: Path, out: Path) -> None:
    writing = writer.writing
    click.echo()
    try:
        writer.write(repo, out, _print_task)
    finally:
        _print_totals(writer.name, writing)
    if missing := writing.wanted - len(writing.written):
        advice = (
            f"Still with the commit's message: {count(missing, 'task')}. Run the same command again to write those."
        )
        raise BreakevenError(*filter(None, [writing.stopped, advice]))


def _print_task(name: str, result: "Review | str") -> None:
    if isinstance(result, str):
        click.echo(one_line(f"no issue {name}: {result}"))
    else:
        click.echo(one_line(f"issue    {name}" + (f" ({result})" if result.findings else "")))


def _print_totals(name: str, writing: "Writing") -> None:
    requests = writing.requests
    tokens = sum((one.input_tokens or 0) + (one.output_tokens or 0) for one in requests)
    costs = [one.cost_usd for one in requests if one.cost_usd is not None]
    at_least = "at least " if any(one.guessed_usage for one in requests) else ""
    if requests and not costs:
        cost = "an unknown cost"
    else:
        cost = ("at least " if len(costs) < len(requests) else at_least) + dollars(sum(costs))
    click.echo(
        one_line(
            f"{labelled(name, writing.simulated)} wrote {count(len(writing.written), 'instruction')}: "
            f"{count(len(requests), 'request')}, {at_least}{count(tokens, 'token')}, {cost}."
        )
    )
    for tag in ("thin", "leaky"):
        if tagged := sum(tag in found.findings for found in writing.written.values()):
            click.echo(f"Of those, tagged `{tag}`: {tagged}.")
