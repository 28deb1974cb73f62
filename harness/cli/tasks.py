"""The tasks commands."""

import shutil
import sys
from pathlib import Path

import click

from harness.cli.measure import TEMPLATES
from harness.errors import Exit, UsageError
from harness.text import count, printable

sources_argument = click.argument("sources", metavar="[FOLDER]...", nargs=-1)


@click.group()
def tasks() -> None:
    """Look after a suite of tasks."""


@tasks.command("list")
@sources_argument
def list_tasks(sources: tuple[str, ...]) -> None:
    """List tasks; by default, the built-in ones."""
    from harness.suite import load_suite

    rows = [("task", "kind", "difficulty", "hand minutes", "files")]
    for task in load_suite(sources or ["builtin"], Path()):
        minutes = f"{task.settings.hand_minutes:g}" if task.settings.hand_minutes else "-"
        rows.append((task.name, task.settings.kind, task.settings.difficulty, minutes, str(len(task.workspace))))
    widths = [max(len(row[column]) for row in rows) for column in range(5)]
    for row in rows:
        click.echo(
            printable(
                "  ".join(f"{cell:{align}{width}}" for cell, align, width in zip(row, "<<<>>", widths, strict=True))
            )
        )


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
    click.echo(printable(f"Wrote {folder}. Edit it, then run: breakeven tasks verify {folder}"))


@tasks.command()
@sources_argument
@click.option(
    "--sandbox", type=click.Choice(["auto", "bubblewrap", "landlock", "none"]), default="auto", show_default=True
)
def verify(sources: tuple[str, ...], sandbox: str) -> None:
    """Prove that each solution passes, and that the untouched workspace and each wrong fix fail."""
    from harness.sandbox import open_sandbox
    from harness.suite import load_suite
    from harness.verify import prove_all

    suite = load_suite(sources or ["builtin"], Path())
    walls = open_sandbox(sandbox, [task.folder for task in suite], optional=True)
    broken = 0
    for task, proof in prove_all(suite, walls, thorough=True):
        broken += bool(proof.problem)
        facts = f"{count(len(proof.expected), 'test')} in {proof.seconds:.1f} s; "
        facts += f"wrong fixes rejected: {len(task.wrong_fixes)}"
        click.echo(
            printable(f"FAILED  {task.name}: {proof.problem}" if proof.problem else f"ok      {task.name}: {facts}")
        )
    click.echo(f"{len(suite) - broken} of {count(len(suite), 'task')} verified (sandbox: {walls.name}).")
    sys.exit(Exit.FAILED if broken else Exit.DONE)
