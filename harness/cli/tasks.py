"""The tasks commands."""

import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from harness.cli.options import TEMPLATES, selection_from, selection_options
from harness.errors import Exit, UsageError
from harness.formatting import count
from harness.text import one_line, with_quoted_output

if TYPE_CHECKING:
    from harness.taskgen import Candidate

sources_argument = click.argument("sources", metavar="[FOLDER]...", nargs=-1)


def _sandbox(context: click.Context, option: click.Parameter, text: str) -> str:
    from harness.config import RunSettings
    from harness.config.parsing import validate

    return validate(RunSettings, {"sandbox": text}, "--sandbox").sandbox


sandbox_option = click.option(
    "--sandbox", default="auto", callback=_sandbox, help="auto, bubblewrap, landlock, none or a wrapper command."
)
read_option = click.option(
    "--sandbox-read",
    "readable",
    multiple=True,
    type=click.Path(exists=True, resolve_path=True, path_type=Path),
    help="A folder that the tests may read, such as a toolchain.",
)


@click.group()
def tasks() -> None:
    """List, create, build and verify tasks."""


@tasks.command("list")
@sources_argument
@selection_options
def list_tasks(sources: tuple[str, ...], **flags: tuple[str, ...]) -> None:
    """List tasks; by default, the built-in ones."""
    from harness.suite import load_suite

    rows = [("task", "kind", "difficulty", "minutes", "files", "tags")]
    for task in load_suite(sources or ["builtin"], Path(), selection_from(flags)):
        labels = task.settings
        minutes = f"{labels.hand_minutes:g}" if labels.hand_minutes else "-"
        files = f"@{labels.source.commit[:8]}" if labels.source else str(len(task.workspace))
        rows.append((task.name, labels.kind, labels.difficulty, minutes, files, ", ".join(labels.tags)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (f"{cell:{align}{width}}" for cell, align, width in zip(row, "<<<>><", widths, strict=True))
        click.echo(one_line("  ".join(cells).rstrip()))


@tasks.command()
@click.argument("folder", type=click.Path(path_type=Path))
def new(folder: Path) -> None:
    """Write a small working task into FOLDER, to make your own from."""
    try:
        shutil.copytree(
            TEMPLATES / "task", folder, ignore=shutil.ignore_patterns("__pycache__"), copy_function=shutil.copyfile
        )
    except FileExistsError:
        raise UsageError(f"{folder}: already exists, and was left as it is. Choose another name.") from None
    except OSError as error:
        raise UsageError(f"{folder}: cannot be written ({error.strerror}). Choose another folder.") from None
    click.echo(one_line(f"Wrote {folder}. Edit it, then run: breakeven tasks verify {folder}"))


@tasks.command()
@sources_argument
@selection_options
@click.option("--runs", type=click.IntRange(2, 1000), default=2, show_default=True, help="How many runs must agree.")
@sandbox_option
@read_option
def verify(
    sources: tuple[str, ...], runs: int, sandbox: str, readable: tuple[Path, ...], **flags: tuple[str, ...]
) -> None:
    """Check that each solution passes, that the untouched workspace and each wrong fix fail, and that runs agree."""
    from harness.api.tasks import open_suite

    verified = failed = 0
    with open_suite(sources or ["builtin"], selection_from(flags), sandbox, readable) as suite:
        for task, check in suite.verify(runs):
            if check.problem:
                failed += 1
                _print_failure(task.name, check.problem)
            else:
                verified += 1
                line = (
                    f"ok      {task.name}: {count(len(check.expected.tests), 'test')} in {check.seconds:.1f} s; "
                    f"{runs} runs agree; wrong fixes rejected: {len(task.wrong_fixes)}"
                )
                click.echo(one_line(line))
    click.echo(f"{verified} of {count(verified + failed, 'task')} verified (sandbox: {suite.sandbox.name}).")
    sys.exit(Exit.FAILED if failed else Exit.DONE)


@tasks.command()
@sources_argument
@selection_options
@sandbox_option
@read_option
def build(sources: tuple[str, ...], sandbox: str, readable: tuple[Path, ...], **flags: tuple[str, ...]) -> None:
    """Build the tasks' environments into the cache, as `run` would before it spends."""
    from harness.api.tasks import open_suite
    from harness.environments import cache_root

    ready = failed = 0
    with open_suite(sources or ["builtin"], selection_from(flags), sandbox, readable) as suite:
        for task, done in suite.build():
            if done.problem:
                failed += 1
                _print_failure(task.name, done.problem)
            else:
                ready += 1
                line = (
                    f"cached  {task.name}" if done.seconds is None else f"built   {task.name} in {done.seconds:.1f} s"
                )
                click.echo(one_line(line))
    if ready or failed:
        click.echo(one_line(f"{ready} of {count(ready + failed, 'environment')} ready in {cache_root()}."))
    else:
        click.echo("None of these tasks has a [source] or an [environment] to build.")
    sys.exit(Exit.FAILED if failed else Exit.DONE)


@tasks.command()
def clean() -> None:
    """Empty the cache of environments and checks. Each is made again when it is next needed."""
    from harness.environments import clean_cache

    folder, size = clean_cache()
    click.echo(one_line(f"Freed {size / 1e6:,.0f} MB in {folder}."))


def _print_failure(name: str, problem: str) -> None:
    for line in with_quoted_output(f"FAILED  {name}", problem):
        click.echo(one_line(line))


def print_totals(written: int, reasons: Counter[str], out: Path) -> None:
    click.echo()
    click.echo(one_line(f"Wrote {count(written, 'task')} to {out}, and skipped {reasons.total():,}."))
    for reason, number in reasons.most_common():
        click.echo(one_line(f"{number:>7,}  {reason}"))


def print_candidates(candidates: Iterable["Candidate"], out: Path, then: Callable[[], None] | None = None) -> None:
    """`then` is called after the totals, and before the exit."""
    from harness.analysis.statistics import MIN_TASKS
    from harness.taskgen import ALREADY_THERE, NO_SOURCE, NO_TEST, NOT_TRIED

    reasons: Counter[str] = Counter()
    tags: Counter[str] = Counter()
    written, why_stopped = 0, ""
    for candidate in candidates:
        if candidate.task:
            written += 1
            tags.update(candidate.tags)
            click.echo(one_line(f"wrote    {candidate.task}{candidate.aside}"))
        elif candidate.reason == NOT_TRIED:
            why_stopped = candidate.detail
        else:
            reasons[candidate.reason] += 1
            if candidate.reason not in (NO_SOURCE, NO_TEST):  # most commits do one or the other
                click.echo(one_line(f"skipped  {candidate.source}: {candidate.reason}{candidate.aside}"))
    print_totals(written, reasons, out)
    for line in why_stopped.splitlines():
        click.echo(one_line(line))
    if 0 < (tasks := written + reasons[ALREADY_THERE]) < MIN_TASKS:
        click.echo(f"That makes {count(tasks, 'task')}. A run needs at least {MIN_TASKS} to settle a choice.")
    if then:
        then()
    else:
        for tag, number in tags.items():
            click.echo(f"Tagged `{tag}`: {number}. Edit their instruction.md, add --writer, or use --not-tag {tag}.")
    sys.exit(Exit.DONE if written or reasons[ALREADY_THERE] else Exit.FAILED)
